package dev.sluice.iotdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sluice.common.testing.SqlRunner;
import dev.sluice.iotdb.IoTDBOptions.Model;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** How declared keys, types and named queries map to what IoTDB stores. */
class MappingITCase {
    private final TestServer server = TestServer.getShared();

    @Test
    void testPrimaryKeySuppliesTheTags() throws Exception {
        String table = TestServer.createName();
        SqlRunner sql =
                server.createTable(
                        "ts BIGINT, site STRING, v INT, PRIMARY KEY (site, ts) NOT ENFORCED",
                        "model=table; database=t; time-column=ts; table-name=" + table);

        sql.run("INSERT INTO t VALUES (1, 'north', 10), (1, 'south', 20)");

        assertThat(server.queryTables("SELECT site, v FROM t.%s", table))
                .containsExactlyInAnyOrder("north 10", "south 20");
        assertThat(sql.collectRows("SELECT * FROM t"))
                .containsExactlyInAnyOrder(Row.of(1L, "north", 10), Row.of(1L, "south", 20));
    }

    @Test
    void testPrimaryKeyColumnThatIsAStoredFieldFails() throws Exception {
        String options =
                "model=table; database=t; time-column=ts; table-name=" + TestServer.createName();
        String columns = "ts BIGINT, site STRING, v INT";
        server.createTable(columns, options).run("INSERT INTO t VALUES (1, 'north', 10)");
        SqlRunner sql =
                server.createTable(columns + ", PRIMARY KEY (site, ts) NOT ENFORCED", options);

        assertThat(
                        SqlRunner.getRootCauseMessage(
                                () -> sql.run("INSERT INTO t VALUES (1, 'south', 20)")))
                .contains(".site is of category FIELD");
        assertThat(server.createTable(columns, options).collectRows("SELECT * FROM t"))
                .containsExactly(Row.of(1L, "north", 10));
    }

    @Test
    void testWholePathUnderPathOptionSuggestsRemovingIt() throws Exception {
        SqlRunner sql =
                server.createTable(
                        "ts BIGINT, device STRING, v INT",
                        TestServer.createTableOptions(Model.TREE));

        assertThat(
                        SqlRunner.getRootCauseMessage(
                                () -> sql.run("INSERT INTO t VALUES (1, 'root.plant.pump', 1)")))
                .contains("'root.plant.pump'", "remove 'path'");
    }

    @ParameterizedTest
    @EnumSource
    void testAggregatesOfBigintOverTimestampSeries(Model model) throws Exception {
        String options = TestServer.createTableOptions(model);
        server.createTable("ts BIGINT, device STRING, seen TIMESTAMP_LTZ(3)", options)
                .run(
                        "INSERT INTO t VALUES (1, 'a', TO_TIMESTAMP_LTZ(1000, 3)), (2, 'a', TO_TIMESTAMP_LTZ(3000, 3)), (1, 'b', TO_TIMESTAMP_LTZ(8000, 3))");
        SqlRunner sql = server.createTable("ts BIGINT, device STRING, seen BIGINT", options);
        String query = "SELECT MIN(seen), MAX(seen), SUM(seen), AVG(seen), COUNT(*) FROM t";

        assertThat(sql.explain(query)).contains("aggregates=[grouping");
        assertThat(sql.collectRows(query))
                .containsExactly(Row.of(1000L, 8000L, 12_000L, 4000L, 3L));
    }

    /** Any order of n additions is within n * 2^-53 of the sum of the absolute values. */
    @Test
    void testPushedSumOfDoublesIsWithinRoundingError() throws Exception {
        SqlRunner sql =
                server.createTable(
                        "ts BIGINT, device STRING, v DOUBLE",
                        TestServer.createTableOptions(Model.TREE));
        sql.getTableEnvironment()
                .createTemporaryView("numbers", sql.getStreamEnvironment().fromSequence(1, 1000));
        sql.run("INSERT INTO t SELECT f0, CAST(MOD(f0, 3) AS STRING), f0 / 1E1 FROM numbers");

        assertThat(sql.explain("SELECT SUM(v) FROM t")).contains("aggregates=[grouping");
        assertThat(sql.collectRows("SELECT SUM(v) FROM t").getFirst().<Double>getFieldAs(0))
                .isCloseTo(50_050, within(1000 * 0x1p-53 * 50_050));
    }

    /** Under a non-aligned device template, IoTDB compares integers as doubles. */
    @Test
    void testBigintFilterBeyondDoublePrecisionKeepsItsRows() throws Exception {
        String path = TestServer.createPath();
        String template = TestServer.createName();
        server.execute("INSERT INTO %s(time, v) VALUES (1, 1)", TestServer.createPath());
        server.execute("CREATE DEVICE TEMPLATE %s (id INT64)", template);
        server.execute("SET DEVICE TEMPLATE %s TO %s", template, path);
        server.execute("INSERT INTO %s.a(time, id) VALUES (1, 9007199254740993)", path);
        server.execute("INSERT INTO %s.b(time, id) VALUES (1, 9007199254740992)", path);
        SqlRunner sql =
                server.createTable(
                        "device STRING, id BIGINT",
                        "path=" + path + "; device-column=device; scan.parallelism=1");

        assertThat(sql.collectRows("SELECT device FROM t WHERE id > 9007199254740992"))
                .containsExactly(Row.of("a"));
        assertThat(sql.collectRows("SELECT device FROM t WHERE id <> 9007199254740993"))
                .containsExactly(Row.of("b"));
    }

    @Test
    void testNamedQueriesUseTheirOwnConnectionOptions() throws Exception {
        String table = TestServer.createName();
        for (String database : List.of("t", "second")) {
            server.executeOnTables("CREATE DATABASE IF NOT EXISTS %s", database + table);
            server.executeOnTables(
                    "CREATE TABLE %s.readings (origin STRING FIELD)", database + table);
            server.executeOnTables(
                    "INSERT INTO %s.readings(time, origin) VALUES (1, '%s')",
                    database + table, database);
        }
        IoTDBSourceBuilder builder = IoTDBSource.builder();
        server.parseOptions("model=table").forEach(builder::option);
        IoTDBSource<String> source =
                builder.addQuery("one", configureQuery("t" + table))
                        .addQuery("two", configureQuery("second" + table))
                        .buildQueries(
                                (query, row) -> query + " " + row.get("origin", String.class),
                                Types.STRING);

        try {
            assertThat(
                            SqlRunner.createEnvironment()
                                    .fromSource(source, WatermarkStrategy.noWatermarks(), "queries")
                                    .executeAndCollect(10))
                    .containsExactlyInAnyOrder("one t", "two second");
        } finally {
            server.executeOnTables("DROP DATABASE t%s", table);
            server.executeOnTables("DROP DATABASE second%s", table);
        }
    }

    private static Consumer<IoTDBSourceBuilder> configureQuery(String database) {
        return query ->
                query.option("database", database)
                        .query("SELECT origin FROM readings")
                        .column("origin", String.class);
    }
}
