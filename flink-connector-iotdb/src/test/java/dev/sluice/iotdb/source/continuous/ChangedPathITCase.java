package dev.sluice.iotdb.source.continuous;

import static dev.sluice.iotdb.source.continuous.ContinuousReaderHarness.createSplits;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.config.OptionReader;
import dev.sluice.common.config.TableDefinition;
import dev.sluice.common.config.TemplateVariables;
import dev.sluice.common.converter.FromRowDataConverter;
import dev.sluice.iotdb.IoTDBOptions;
import dev.sluice.iotdb.IoTDBSource;
import dev.sluice.iotdb.SourceConfigParser;
import dev.sluice.iotdb.TestServer;
import dev.sluice.iotdb.query.Dialect;
import dev.sluice.iotdb.query.RowFilter;
import dev.sluice.iotdb.source.split.IoTDBSplit;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Restores a continuous reader whose state has devices outside its table. */
class ChangedPathITCase {
    private final TestServer server = TestServer.getShared();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void testRestoreIgnoresDevicesOfPreviousPath(boolean hasDeviceFilter) throws Exception {
        RowFilter filter = hasDeviceFilter ? RowFilter.ALL.withKeyPrefix(0, "d") : RowFilter.ALL;
        String oldPath = TestServer.createPath();
        String newPath = TestServer.createPath();
        server.execute("CREATE TIMESERIES %s.d.v WITH DATATYPE=INT64", oldPath);
        server.execute("CREATE TIMESERIES %s.d.v WITH DATATYPE=INT64", newPath);
        server.execute("INSERT INTO %s.d(time, v) VALUES (1, 1)", oldPath);
        List<IoTDBSplit> state;
        try (var harness =
                ContinuousReaderHarness.start(createSource(oldPath, filter), createSplits(false))) {
            harness.takeRows(1);
            state = harness.reader.snapshotState(1);
        }
        server.execute("INSERT INTO %s.d(time, v) VALUES (2, 2)", oldPath);
        server.execute("INSERT INTO %s.d(time, v) VALUES (3, 3)", newPath);

        try (var harness = ContinuousReaderHarness.start(createSource(newPath, filter), state)) {
            harness.pollUntil(() -> harness.watermark > Long.MIN_VALUE);
            assertThat(harness.rows).extracting(row -> row.getLong(1)).containsExactly(3L);
        }
    }

    private IoTDBSource<RowData> createSource(String path, RowFilter filter) {
        String options =
                "device-column=device; scan.mode=continuous; scan.continuous.lateness=0 s; path=";
        SourceConfigParser config =
                new SourceConfigParser(
                        new TableDefinition(
                                OptionReader.of(
                                        server.parseOptions(options + path), IoTDBOptions.ALL),
                                RowType.of(
                                        new LogicalType[] {
                                            VarCharType.STRING_TYPE, new BigIntType()
                                        },
                                        new String[] {"device", "v"}),
                                List.of(),
                                TemplateVariables.NONE,
                                ZoneOffset.UTC));
        return config.createSource(
                config.getFullProjection(),
                filter,
                Dialect.NO_LIMIT,
                null,
                FromRowDataConverter.identity(),
                TypeInformation.of(RowData.class));
    }
}
