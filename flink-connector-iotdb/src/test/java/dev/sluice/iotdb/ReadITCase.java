package dev.sluice.iotdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.common.testing.SqlRunner;
import dev.sluice.servers.FaultProxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReadITCase {
    private final TestServer server = TestServer.getShared();
    private final String path = TestServer.createPath();

    @Test
    void testWeatherDataRoundTrip() throws Exception {
        Path weather =
                Path.of(System.getProperty("sluice.root"), "..", "shared", "data", "weather.csv");
        assumeTrue(Files.exists(weather), "The weather data is not beside the checkout.");
        SqlRunner sql =
                server.createTable(
                        "ts STRING, origin STRING, temp DOUBLE, wind_gust DOUBLE, visib DOUBLE",
                        "path=" + path + "; device-column=origin; time-column=ts");
        sql.run(
                "CREATE TABLE csv (%s) WITH ('connector' = 'filesystem', 'format' = 'csv', 'path' = '%s')",
                IntStream.range(0, 15)
                        .mapToObj(i -> "c" + i + " STRING")
                        .collect(Collectors.joining(", ")),
                weather);

        sql.run(
                "INSERT INTO t SELECT c14, c0, TRY_CAST(c5 AS DOUBLE), TRY_CAST(c10 AS DOUBLE), TRY_CAST(c13 AS DOUBLE) FROM csv WHERE c0 <> 'origin'");

        assertThat(sql.collectRows("SELECT wind_gust FROM t"))
                .hasSize(26_115)
                .filteredOn(row -> row.getField(0) != null)
                .hasSize(1802 + 1507 + 2028);
        assertThat(
                        sql.collectRows(
                                "SELECT origin, COUNT(*), COUNT(temp), COUNT(wind_gust), MIN(temp), MAX(temp) FROM t GROUP BY origin"))
                .containsExactlyInAnyOrder(
                        Row.of("EWR", 8703L, 8702L, 1802L, 10.94, 100.04),
                        Row.of("JFK", 8706L, 8706L, 1507L, 12.02, 98.06),
                        Row.of("LGA", 8706L, 8706L, 2028L, 12.02, 98.96));
    }

    @Test
    void testRowExistsIfAnyDeclaredMeasurementHasValue() throws Exception {
        server.execute(
                "INSERT INTO %s.d(time, a, b, undeclared) VALUES (1, 1, null, null), (2, null, 2, null), (3, null, null, 3)",
                path);
        SqlRunner sql =
                server.createTable(
                        "ts BIGINT, missing INT, a DOUBLE, b DOUBLE",
                        "path=" + path + ".d; time-column=ts");

        assertThat(sql.collectRows("SELECT missing, a FROM t"))
                .containsExactlyInAnyOrder(Row.of(null, 1.0), Row.of(null, null));
        assertThat(sql.collectRows("SELECT COUNT(*) FROM t")).containsExactly(Row.of(2L));
    }

    @Test
    void testDevicesMayStoreCompatibleTypes() throws Exception {
        server.execute("CREATE TIMESERIES %s.narrow.v INT32", path);
        server.execute("CREATE TIMESERIES %s.wide.v INT64", path);
        server.execute("INSERT INTO %s.narrow(time, v) VALUES (1, 7)", path);
        server.execute("INSERT INTO %s.wide(time, v) VALUES (1, 300)", path);
        String options = "path=" + path + "; device-column=device";

        assertThat(
                        server.createTable("device STRING, v INT", options)
                                .collectRows("SELECT * FROM t"))
                .containsExactlyInAnyOrder(Row.of("narrow", 7), Row.of("wide", 300));
        assertThat(
                        server.createTable("device STRING, v INT", options)
                                .collectRows("SELECT SUM(v), MAX(v) FROM t"))
                .containsExactly(Row.of(307, 300));
        assertThat(
                        SqlRunner.getRootCauseMessage(() ->
                                server.createTable("device STRING, v TINYINT", options)
                                        .collectRows("SELECT * FROM t")))
                .contains("300 does not fit column 'v'");
        assertThat(
                        SqlRunner.getRootCauseMessage(() ->
                                server.createTable("device STRING, v STRING", options)
                                        .collectRows("SELECT * FROM t")))
                .contains(path + ".narrow.v is INT32", "declared as STRING");
    }

    @ParameterizedTest
    @EnumSource(IoTDBOptions.Model.class)
    void testBoundsMaySpanLongRange(IoTDBOptions.Model model) throws Exception {
        String bounds =
                "; scan.partition.num=4; scan.max-retries=0; lower_bound="
                        + (Long.MIN_VALUE + 1)
                        + "; upper_bound="
                        + (Long.MAX_VALUE - 1);
        SqlRunner sql =
                server.createTable(
                        "ts BIGINT, device STRING, v INT",
                        TestServer.createTableOptions(model) + bounds);
        sql.run(
                "INSERT INTO t VALUES (-2, 'a', 1), (-1, 'a', 2), (0, 'b', 3), (9999999999999, 'a', 4)");

        assertThat(sql.collectRows("SELECT v FROM t"))
                .containsExactlyInAnyOrder(Row.of(1), Row.of(2), Row.of(3), Row.of(4));
        assertThat(sql.collectRows("SELECT COUNT(*), SUM(v) FROM t WHERE ts >= -1"))
                .containsExactly(Row.of(3L, 9));
    }

    @Test
    void testTimestampFinerThanColumnFails() throws Exception {
        server.execute("INSERT INTO %s(time, v) VALUES (1500, 1)", path);

        assertThat(
                        SqlRunner.getRootCauseMessage(() ->
                                server.createTable(
                                                "ts TIMESTAMP_LTZ(0), v DOUBLE",
                                                "path=" + path + "; time-column=ts")
                                        .collectRows("SELECT * FROM t")))
                .contains("1970-01-01T00:00:01.500Z is finer than column 'ts'");
    }

    @Test
    void testBoundedScanWithWatermarkHasNoLateRows() throws Exception {
        SqlRunner sql =
                server.createTable(
                        new SqlRunner(
                                "parallelism.default",
                                "1",
                                "pipeline.auto-watermark-interval",
                                "1 ms"),
                        "t",
                        "ts TIMESTAMP_LTZ(3), device STRING, v BIGINT, WATERMARK FOR ts AS ts",
                        TestServer.createTableOptions(IoTDBOptions.Model.TREE));
        sql.getTableEnvironment()
                .createTemporaryView("numbers", sql.getStreamEnvironment().fromSequence(0, 59_999));
        sql.run(
                "INSERT INTO t SELECT TO_TIMESTAMP_LTZ(f0, 3), CAST(MOD(f0, 3) AS STRING), f0 FROM numbers");

        assertThat(
                        sql.collectRows(
                                "SELECT COUNT(*) FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '30' SECOND)) GROUP BY window_start, window_end"))
                .containsExactly(Row.of(30_000L), Row.of(30_000L));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "scan.partition.num=1",
                "scan.partition.num=4",
                "num_partitions=4; lower_bound=-100; upper_bound=1970-01-01 00:00:01",
                "scan.parallelism=3"
            })
    void testQuerySplitsReturnAllRows(String partitionCount) throws Exception {
        server.execute(
                "INSERT INTO %s.d(time, note, v) VALUES (-9, 'where align by', 0), (2, 'no', 0), (5, 'no', 2), (40, 'where align by', 1)",
                path);
        String query =
                "select note, v from "
                        + path
                        + ".* WHERE note = 'where align by' OR v > 1 -- why not\n align by device;";
        SqlRunner sql =
                server.createTable(
                        "v DOUBLE, ts BIGINT, device STRING",
                        "scan.query=" + query + "; time-column=ts; " + partitionCount);

        assertThat(sql.collectRows("SELECT ts, device, v FROM t"))
                .containsExactlyInAnyOrder(
                        Row.of(-9L, path + ".d", 0.0),
                        Row.of(5L, path + ".d", 2.0),
                        Row.of(40L, path + ".d", 1.0));
    }

    @Test
    void testQueryColumnsMatchByNameOrIndex() throws Exception {
        server.execute("INSERT INTO %s(time, a, b) VALUES (1, 10, 20)", path);
        String query = "scan.query=SELECT a, b FROM " + path;

        assertThat(server.createTable("b DOUBLE, A DOUBLE", query).collectRows("SELECT * FROM t"))
                .containsExactly(Row.of(20.0, 10.0));
        assertThat(
                        server.createTable("ts BIGINT, x DOUBLE, b DOUBLE", query)
                                .collectRows("SELECT * FROM t"))
                .containsExactly(Row.of(1L, 10.0, 20.0));
        assertThat(
                        SqlRunner.getRootCauseMessage(() ->
                                server.createTable("ts BIGINT, b DOUBLE, x DOUBLE", query)
                                        .collectRows("SELECT * FROM t")))
                .contains("neither by name nor by position");
        assertThat(
                        SqlRunner.getRootCauseMessage(() ->
                                server.createTable(
                                                "ts BIGINT, x DOUBLE, y DOUBLE",
                                                query.replace("a, b", "nope, b"))
                                        .collectRows("SELECT * FROM t")))
                .contains("neither by name nor by position");
    }

    @Test
    void testUnsplittableQueryRunsAsOneSplit() throws Exception {
        server.execute("INSERT INTO %s(time, v) VALUES (1, 1), (100, 2), (1000, 6)", path);

        assertThat(
                        server.createTable("mean DOUBLE", "scan.query=SELECT avg(v) FROM " + path)
                                .collectRows("SELECT * FROM t"))
                .containsExactly(Row.of(3.0));
        assertThat(
                        server.createTable(
                                        "v DOUBLE", "scan.query=SELECT v FROM " + path + " LIMIT 2")
                                .collectRows("SELECT * FROM t"))
                .containsExactly(Row.of(1.0), Row.of(2.0));
    }

    @Test
    void testTableModelQueryUsesConfiguredDatabase() throws Exception {
        String table = TestServer.createTableOptions(IoTDBOptions.Model.TABLE);
        server.createTable("ts BIGINT, device STRING, v INT", table)
                .run("INSERT INTO t VALUES (1, 'a', 5), (2, 'a', 6)");
        String query =
                "SELECT device, max(time) AS ts FROM "
                        + server.parseOptions(table).get("table-name")
                        + " GROUP BY device";

        assertThat(
                        server.createTable(
                                        "ts BIGINT, device STRING",
                                        "model=table; database=t; scan.query=" + query)
                                .collectRows("SELECT * FROM t"))
                .containsExactly(Row.of(2L, "a"));
    }

    @Test
    void testMissingTableOrTagMismatchFails() throws Exception {
        String table = TestServer.createTableOptions(IoTDBOptions.Model.TABLE);
        SqlRunner sql = server.createTable("ts BIGINT, device STRING, v INT", table);

        assertThat(SqlRunner.getRootCauseMessage(() -> sql.collectRows("SELECT * FROM t")))
                .containsAnyOf("does not exist", "Unknown database");
        sql.run("INSERT INTO t VALUES (1, 'a', 5)");
        assertThat(
                        SqlRunner.getRootCauseMessage(() ->
                                server.createTable(
                                                "ts BIGINT, v INT",
                                                table.replace("tag-columns=device; ", ""))
                                        .collectRows("SELECT * FROM t")))
                .contains("has the tags [device], and 'tag-columns' lists []");
    }

    @Test
    void testReadResumesAfterDisconnect() throws Exception {
        String table = TestServer.createTableOptions(IoTDBOptions.Model.TREE);
        SqlRunner writer = server.createTable("ts BIGINT, device STRING, v BIGINT", table);
        writer.getTableEnvironment()
                .createTemporaryView(
                        "numbers", writer.getStreamEnvironment().fromSequence(1, 30_000));
        writer.run("INSERT INTO t SELECT f0, CAST(MOD(f0, 7) AS STRING), f0 FROM numbers");
        try (FaultProxy proxy = new FaultProxy(server.process.getPort(0))) {
            proxy.disconnectAfterResponseBytes(200_000);

            List<Row> rows =
                    server.createTable(
                                    "ts BIGINT, device STRING, v BIGINT",
                                    table
                                            + "; scan.fetch-size=500; node-urls="
                                            + proxy.getAddress())
                            .collectRows("SELECT v FROM t");

            assertThat(proxy.getDisconnectCount()).isEqualTo(1);
            assertThat(rows.stream().map(row -> row.<Long>getFieldAs(0)).sorted())
                    .isEqualTo(LongStream.rangeClosed(1, 30_000).boxed().toList());
        }
    }
}
