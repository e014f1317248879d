package dev.sluice.iotdb.source.bounded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.common.client.RetryPolicy;
import dev.sluice.common.config.OptionReader;
import dev.sluice.common.config.TableDefinition;
import dev.sluice.common.config.TemplateVariables;
import dev.sluice.common.converter.FromRowDataConverter;
import dev.sluice.common.source.enumerator.EnumeratorState;
import dev.sluice.common.source.enumerator.SplitDiscoverer;
import dev.sluice.common.source.reader.Page;
import dev.sluice.common.source.reader.SplitScanner;
import dev.sluice.common.testing.SqlRunner;
import dev.sluice.iotdb.IoTDBOptions;
import dev.sluice.iotdb.IoTDBOptions.Model;
import dev.sluice.iotdb.SourceConfigParser;
import dev.sluice.iotdb.TestServer;
import dev.sluice.iotdb.query.Dialect;
import dev.sluice.iotdb.query.QuerySizeLimiter;
import dev.sluice.iotdb.query.RowFilter;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.source.split.DeviceSplit;
import dev.sluice.iotdb.source.split.IoTDBSplit;
import dev.sluice.iotdb.source.split.IoTDBSplitSerializer;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Discovers and reads splits against a server, and restores them at random rows. */
class SplitDiscoveryITCase {
    private static final RowType TYPE =
            RowType.of(
                    new LogicalType[] {new BigIntType(), VarCharType.STRING_TYPE, new BigIntType()},
                    new String[] {"ts", "device", "v"});
    private static final IoTDBSplitSerializer SERIALIZER = new IoTDBSplitSerializer();

    private final TestServer server = TestServer.getShared();

    @ParameterizedTest
    @EnumSource(Model.class)
    void testTableSplitResumesAfterAnyRow(Model model) throws Exception {
        String table = createFilledTable(model, 3_000, "CAST(MOD(f0, 7) AS STRING)");

        assertThat(readWithRestores(table + "; scan.partition.num=3"))
                .isEqualTo(createSequence(3_000));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT v FROM %s.* ALIGN BY DEVICE",
                "SELECT v FROM %s.* ORDER BY TIME DESC ALIGN BY DEVICE"
            })
    void testQuerySplitResumesAfterAnyRow(String query) throws Exception {
        String table = createFilledTable(Model.TREE, 3_000, "CAST(MOD(f0, 7) AS STRING)");

        assertThat(
                        readWithRestores(
                                table
                                        + "; scan.query="
                                        + query.formatted(server.parseOptions(table).get("path"))))
                .isEqualTo(createSequence(3_000));
    }

    @Test
    void testTimeOrderedQueryResumesAfterAnyRow() throws Exception {
        String path = server.parseOptions(createFilledTable(Model.TREE, 3_000, "'d'")).get("path");

        assertThat(
                        readWithRestores(
                                "time-column=ts; scan.query=SELECT CAST(v AS TEXT) AS device, v FROM "
                                        + path
                                        + ".d"))
                .isEqualTo(createSequence(3_000));
    }

    @Test
    void testUnsplittableQueryWithChangedRowsIsNotResumed() throws Exception {
        String table = createFilledTable(Model.TREE, 10, "'d'");
        String path = server.parseOptions(table).get("path");
        BoundedSourceConfig<RowData> config =
                createConfig(
                        table
                                + "; scan.query=SELECT v FROM "
                                + path
                                + ".* LIMIT 8 ALIGN BY DEVICE");
        try (SplitScanner<IoTDBSplit> scanner = new IoTDBSplitScanner(config)) {
            scanner.open(new IoTDBSplitDiscoverer(config).discoverSplits("", 1).getSplits().get(0));
            IoTDBSplit remainingSplit = scanner.fetchPage().getRemainingSplit(3);
            server.execute("INSERT INTO %s.d(time, v) VALUES (-1000, 7)", path);

            scanner.open(remainingSplit);

            assertThatThrownBy(scanner::fetchPage)
                    .hasMessageContaining("Cannot resume 'scan.query' after row 3");
        }
    }

    @Test
    void testLargeDeviceIsSplitByTime() throws Exception {
        String table =
                createFilledTable(
                        Model.TREE,
                        100_000,
                        "CASE WHEN f0 < 50 THEN CAST(f0 AS STRING) ELSE 'large' END");

        List<IoTDBSplit> splits =
                new IoTDBSplitDiscoverer(createConfig(table)).discoverSplits("", 2).getSplits();

        assertThat(splits)
                .filteredOn(split -> ((DeviceSplit) split).getStarts().size() == 1)
                .hasSize(8);
        assertThat(splits).hasSize(9);
    }

    @Test
    void testLargeDeviceIsQueriedAlone() throws Exception {
        String table =
                createFilledTable(
                        Model.TREE,
                        (int) QuerySizeLimiter.MAX_VALUES + 5,
                        "CASE WHEN f0 < 4 THEN SUBSTRING('abyz', CAST(f0 AS INT) + 1, 1) ELSE 'large' END");
        BoundedSourceConfig<RowData> config = createConfig(table);

        try (SplitScanner<IoTDBSplit> scanner = new IoTDBSplitScanner(config)) {
            scanner.open(new IoTDBSplitDiscoverer(config).discoverSplits("", 1).getSplits().get(0));
            assertThat(
                            List.of(
                                    scanner.fetchPage().getRowCount(),
                                    scanner.fetchPage().getRowCount()))
                    .containsExactly(1, 1);
            assertThat(scanner.fetchPage().getRowCount()).isGreaterThan(1);

            assertThat(server.query("SHOW QUERIES"))
                    .filteredOn(query -> query.contains("large"))
                    .singleElement()
                    .asString()
                    .doesNotContain("ALIGN BY DEVICE", " IN (");
        }
    }

    @Test
    void testAlignByDeviceQueryIsSplitOnlyIfConfigured() throws Exception {
        String table = createFilledTable(Model.TREE, 100, "'d'");
        String query =
                table
                        + "; scan.query=SELECT v FROM "
                        + server.parseOptions(table).get("path")
                        + ".* ALIGN BY DEVICE";

        assertThat(new IoTDBSplitDiscoverer(createConfig(query)).discoverSplits("", 2).getSplits())
                .hasSize(1);
        assertThat(
                        new IoTDBSplitDiscoverer(createConfig(query + "; scan.partition.num=4"))
                                .discoverSplits("", 2)
                                .getSplits())
                .hasSize(4);
    }

    @Test
    void testManyDevicesAreDiscoveredInRounds() throws Exception {
        String table =
                createFilledTable(Model.TABLE, 250, "CAST(f0 AS STRING)")
                        + "; scan.partition.num=1000; lower_bound=-100; upper_bound=-98";
        SplitDiscoverer<IoTDBSplit> discoverer = new IoTDBSplitDiscoverer(createConfig(table));
        List<Device> discoveredDevices = new ArrayList<>();
        int rounds = 0;

        for (String cursor = ""; cursor != null; rounds++) {
            EnumeratorState<IoTDBSplit> discovered = discoverer.discoverSplits(cursor, 1);
            assertThat(discovered.getSplits())
                    .as("one split for each of the three times")
                    .hasSize(3);
            discoveredDevices.addAll(
                    ((DeviceSplit) discovered.getSplits().get(0)).getStarts().keySet());
            cursor = discovered.getCursor();
        }

        assertThat(rounds).isEqualTo(3);
        assertThat(discoveredDevices).hasSize(250).doesNotHaveDuplicates();
    }

    private String createFilledTable(Model model, int rows, String device) throws Exception {
        String table = TestServer.createTableOptions(model);
        SqlRunner sql = server.createTable("ts BIGINT, device STRING, v BIGINT", table);
        sql.getTableEnvironment()
                .createTemporaryView(
                        "numbers", sql.getStreamEnvironment().fromSequence(0, rows - 1));
        sql.run("INSERT INTO t SELECT f0 - 100, %s, f0 FROM numbers", device);
        return table;
    }

    private List<Long> readWithRestores(String options) throws Exception {
        Random random = new Random(options.length());
        BoundedSourceConfig<RowData> config = createConfig(options);
        Deque<IoTDBSplit> splits =
                new ArrayDeque<>(
                        new IoTDBSplitDiscoverer(config).discoverSplits("", 1).getSplits());
        List<Long> values = new ArrayList<>();
        while (!splits.isEmpty()) {
            try (SplitScanner<IoTDBSplit> scanner = new IoTDBSplitScanner(config)) {
                scanner.open(
                        SERIALIZER.deserialize(
                                SERIALIZER.getVersion(), SERIALIZER.serialize(splits.remove())));
                for (Page<IoTDBSplit> page = scanner.fetchPage();
                        page != null;
                        page = scanner.fetchPage()) {
                    int rows =
                            random.nextBoolean()
                                    ? page.getRowCount()
                                    : 1 + random.nextInt(page.getRowCount());
                    for (int row = 0; row < rows; row++) {
                        values.add(page.getRow(row).getLong(2));
                    }
                    if (rows < page.getRowCount() || random.nextBoolean()) {
                        splits.add(page.getRemainingSplit(rows));
                        break;
                    }
                }
            }
        }
        return values.stream().sorted().toList();
    }

    private BoundedSourceConfig<RowData> createConfig(String options) {
        SourceConfigParser config =
                new SourceConfigParser(
                        new TableDefinition(
                                OptionReader.of(server.parseOptions(options), IoTDBOptions.ALL),
                                TYPE,
                                List.of(),
                                TemplateVariables.NONE,
                                ZoneOffset.UTC));
        return new BoundedSourceConfig<>(
                Map.of(
                        config.createScan(
                                "", config.getFullProjection(), RowFilter.ALL, Dialect.NO_LIMIT),
                        FromRowDataConverter.identity()),
                RetryPolicy.withDefaultBackoff(0));
    }

    private static List<Long> createSequence(int count) {
        return LongStream.range(0, count).boxed().toList();
    }
}
