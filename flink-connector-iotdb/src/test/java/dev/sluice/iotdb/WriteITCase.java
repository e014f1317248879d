package dev.sluice.iotdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import dev.sluice.common.testing.SqlRunner;
import dev.sluice.iotdb.IoTDBOptions.Model;
import dev.sluice.servers.Polling;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class WriteITCase {
    private static final String POINTS = "ts BIGINT, device STRING, v INT";

    private final TestServer server = TestServer.getShared();
    private final String path = TestServer.createPath();
    private final String byDevice = "path=" + path + "; device-column=device; time-column=ts";

    @ParameterizedTest
    @EnumSource(Model.class)
    void testEveryTypeRoundTripsExactly(Model model) throws Exception {
        String columns =
                "ts TIMESTAMP_LTZ(3), device STRING, b BOOLEAN, i8 TINYINT, i16 SMALLINT, i32 INT, i64 BIGINT, f FLOAT,"
                        + " d DOUBLE, `a b.c` STRING, `1` BYTES, `select` DATE, seen TIMESTAMP(3)";
        List<Row> rows = new ArrayList<>();
        Random random = new Random(1);
        float[] floats = {
            Float.NaN, -0f, Float.MIN_VALUE, Float.MAX_VALUE, Float.NEGATIVE_INFINITY, 0.1f
        };
        double[] doubles = {
            Double.NaN, -0d, Double.MIN_VALUE, -Double.MAX_VALUE, Double.POSITIVE_INFINITY, 0.1
        };
        for (int i = 0; i < 700; i++) {
            // Two rows are sent as records, and the others as tablets over several time partitions.
            Row row =
                    Row.of(
                            Instant.ofEpochMilli((i * 7_919L % 700 - 350) * 3_600_000),
                            i < 2 ? "few" : "many" + i % 2,
                            random.nextBoolean(),
                            (byte) i,
                            (short) (i * 99),
                            random.nextInt(),
                            i == 3 ? Long.MIN_VALUE : random.nextLong(),
                            floats[i % 6],
                            doubles[i % 6],
                            List.of("", "007", "温度😀", "a\0'\n").get(i % 4),
                            new byte[] {0, (byte) i},
                            LocalDate.of(1000 + i * 12, 2, 28),
                            LocalDateTime.of(1969, 12, 31, 23, 59, 59, i * 1_000_000));
            row.setField(2 + random.nextInt(11), null);
            rows.add(row);
        }
        SqlRunner sql = server.createTable(columns, TestServer.createTableOptions(model));

        TestViews.insertRows(sql, "t", columns, rows);

        assertThat(sql.collectRows("SELECT * FROM t")).containsExactlyInAnyOrderElementsOf(rows);
    }

    @Test
    void testLocalTimestampUsesTableTimeZone() throws Exception {
        SqlRunner sql =
                server.createTable(
                        "ts TIMESTAMP(3), v INT",
                        "path=" + path + "; time-column=ts; time-zone=Asia/Shanghai");

        sql.run("INSERT INTO t VALUES (TIMESTAMP '2024-02-01 00:00:00', 1)");

        assertThat(server.query("SELECT v FROM %s", path)).containsExactly("1706716800000 1");
        assertThat(sql.collectRows("SELECT ts FROM t"))
                .containsExactly(Row.of(LocalDateTime.of(2024, 2, 1, 0, 0)));
    }

    @Test
    void testParsesCommonTimestampFormats() throws Exception {
        SqlRunner sql =
                server.createTable(
                        new SqlRunner("table.local-time-zone", "GMT+01:00"),
                        "t",
                        "ts STRING, v INT",
                        "path=" + path + "; time-column=ts");

        sql.run(
                "INSERT INTO t VALUES ('1970-01-01 01:00:01', 1), ('1970-01-01T00:00:02.5Z', 2), (' 3000 ', 3)");

        assertThat(server.query("SELECT v FROM %s", path))
                .containsExactly("1000 1", "2500 2", "3000 3");
    }

    @Test
    void testTimestampFinerThanServerPrecisionFails() throws Exception {
        String columns = "ts BIGINT, v INT";
        SqlRunner sql =
                server.createTable(columns, "path=" + path + "; time-column=ts; time-unit=us");
        List<Row> rows = IntStream.range(0, 1_000).mapToObj(i -> Row.of(5_000L + i, i)).toList();

        assertThat(
                        SqlRunner.getRootCauseMessage(
                                () -> TestViews.insertRows(sql, "t", columns, rows)))
                .contains("finer than the server's precision of 1 ms", "sink.truncate-time");

        sql.run("INSERT INTO t /*+ OPTIONS('sink.truncate-time' = 'true') */ VALUES (-1, 7)");
        assertThat(server.query("SELECT v FROM %s WHERE time < 0", path)).containsExactly("-1 7");
    }

    @ParameterizedTest
    @EnumSource(Model.class)
    void testDeviceNamesRoundTrip(Model model) throws Exception {
        List<Row> rows =
                Stream.of(
                                "eth 0", "123", "x\"y", "温度", "a-b", "é", "*", "**", "a*", "1e3",
                                "0x1F", "select", "a`b", "`a", "it's", "a\\", "a.b.c", "a",
                                "`a.b`.c", "😀")
                        .map(name -> Row.of(1L, name, name.length()))
                        .toList();
        SqlRunner sql = server.createTable(POINTS, TestServer.createTableOptions(model));

        TestViews.insertRows(sql, "t", POINTS, rows);

        assertThat(sql.collectRows("SELECT * FROM t")).containsExactlyInAnyOrderElementsOf(rows);
        assertThat(sql.collectRows("SELECT v FROM t WHERE device = '*'"))
                .containsExactly(Row.of(1));
        assertThat(
                        sql.collectRows(
                                "SELECT device FROM t WHERE device IN ('*', '**', 'a*', 'none')"))
                .containsExactlyInAnyOrder(Row.of("*"), Row.of("**"), Row.of("a*"));
    }

    @Test
    void testTemplateValueIsOneLevel() throws Exception {
        SqlRunner sql =
                server.createTable(
                        "ts BIGINT, site STRING, id INT, v INT",
                        "path=" + path + ".${table_name}.{site}.unit_{id}; time-column=ts");

        sql.run("INSERT INTO t VALUES (1, 'a.b', -7, 1)");

        assertThat(server.query("SELECT v FROM %s.** ALIGN BY DEVICE", path))
                .containsExactly("1 " + path + ".t.`a.b`.`unit_-7` 1");
        assertThat(sql.collectRows("SELECT * FROM t WHERE id = -7"))
                .containsExactly(Row.of(1L, "a.b", -7, 1));
    }

    @Test
    void testDeviceColumnWithoutPathHoldsFullPath() throws Exception {
        SqlRunner sql =
                server.createTable(
                        "ts BIGINT, device STRING, only_here INT",
                        "device-column=device; time-column=ts");

        sql.run("INSERT INTO t VALUES (1, '%s.a b', 5)", path);

        assertThat(sql.collectRows("SELECT * FROM t WHERE device LIKE '%s.%%'", path))
                .containsExactly(Row.of(1L, path + ".a b", 5));
        assertThat(
                        SqlRunner.getRootCauseMessage(
                                () -> sql.run("INSERT INTO t VALUES (1, 'pump', 5)")))
                .contains("must hold a whole path");
    }

    @ParameterizedTest
    @CsvSource({
        "FLOAT, STRING, '''7'''",
        "FLOAT, INT, 16777217",
        "DOUBLE, BIGINT, 9007199254740993",
        "TEXT, INT, 7"
    })
    void testTypeMismatchNamesSeriesAndBothTypes(String stored, String declared, String value)
            throws Exception {
        server.execute("CREATE TIMESERIES %s.d.v %s", path, stored);
        SqlRunner sql =
                server.createTable(
                        "ts BIGINT, device STRING, v " + declared,
                        byDevice + "; sink.retry.backoff=1 h; sink.retry.max-backoff=1 h");

        assertThat(
                        SqlRunner.getRootCauseMessage(
                                () -> sql.run("INSERT INTO t VALUES (1, 'd', %s)", value)))
                .contains(path + ".d.v is " + stored, "declared as " + declared);
        assertThat(server.countPoints(path, "v")).isZero();
    }

    @Test
    void testLossyEncodingAcceptsOnlyExactValues() throws Exception {
        server.execute("CREATE TIMESERIES %s.d.v WITH DATATYPE=DOUBLE, ENCODING=RLE", path);
        SqlRunner sql = server.createTable("ts BIGINT, device STRING, v DOUBLE", byDevice);

        sql.run("INSERT INTO t VALUES (1, 'd', 20.25)");
        assertThat(
                        SqlRunner.getRootCauseMessage(
                                () -> sql.run("INSERT INTO t VALUES (2, 'd', 20.257)")))
                .contains("would round");
        sql.run(
                "INSERT INTO t /*+ OPTIONS('sink.allow-rounding' = 'true') */ VALUES (3, 'd', 20.257)");

        assertThat(server.query("SELECT v FROM %s.d", path)).containsExactly("1 20.25", "3 20.26");
    }

    @Test
    void testNullWritesNothing() throws Exception {
        SqlRunner sql =
                server.createTable(
                        "ts BIGINT, a INT, b INT, never INT", "path=" + path + "; time-column=ts");

        sql.run(
                "INSERT INTO t (ts, a, b) VALUES (1, 1, CAST(NULL AS INT)), (2, CAST(NULL AS INT), CAST(NULL AS INT)), (3, CAST(NULL AS INT), 2)");
        sql.run("INSERT INTO t VALUES (1, CAST(NULL AS INT), 9, CAST(NULL AS INT))");

        assertThat(server.query("SELECT a, b FROM %s", path)).containsExactly("1 1 9", "3 null 2");
        assertThat(server.query("COUNT TIMESERIES %s.*", path)).containsExactly("2");
    }

    @ParameterizedTest
    @EnumSource(Model.class)
    void testLargeRowsRoundTrip(Model model) throws Exception {
        SqlRunner sql =
                server.createTable(
                        "ts BIGINT, device STRING, v STRING", TestServer.createTableOptions(model));
        sql.getTableEnvironment()
                .createTemporaryView("numbers", sql.getStreamEnvironment().fromSequence(1, 200));

        sql.run(
                "INSERT INTO t SELECT f0, 'd', REPEAT(LPAD(CAST(f0 AS STRING), 1024, 'x'), 1024) FROM numbers");

        assertThat(
                        sql.collectRows(
                                "SELECT COUNT(*) FROM t WHERE v = REPEAT(LPAD(CAST(ts AS STRING), 1024, 'x'), 1024)"))
                .containsExactly(Row.of(200L));
    }

    @Test
    void testOversizedRowErrorNamesKeySizeAndLimit() throws Exception {
        SqlRunner sql =
                server.createTable(
                        "ts BIGINT, device STRING, v STRING",
                        byDevice + "; connection.max-frame-size=1 mb");

        assertThat(
                        SqlRunner.getRootCauseMessage(() ->
                                sql.run(
                                        "INSERT INTO t SELECT 7, 'big', REPEAT('x', 2000000 + RAND_INTEGER(1))")))
                .contains("ts=7, device=big", "The row has 2000000 bytes, and the limit is 983040");
    }

    @Test
    void testSkipWritesOnlyInvalidRowsAsDeadLetters(@TempDir Path deadLetters) throws Exception {
        server.execute("INSERT INTO %s.old(time, v) VALUES (now(), true)", path);
        server.execute("CREATE TIMESERIES %s.expiring.v INT32", path);
        server.execute("SET TTL TO %s.expiring 3600000", path);
        long now = System.currentTimeMillis();
        List<Row> rows =
                new ArrayList<>(
                        IntStream.range(0, 100)
                                .mapToObj(i -> Row.of(now + i, i % 2 == 0 ? "good" : "expiring", i))
                                .toList());
        rows.addAll(
                50,
                List.of(
                        Row.of(5L, "expiring", -1),
                        Row.of(now, "old", -2),
                        Row.of(now, "old.v", -3),
                        Row.of(null, "good", -4)));
        rows.addAll(
                List.of(
                        Row.of(now, null, -5),
                        Row.of(now, "a..b", -6),
                        Row.of(now, "Time", -7),
                        Row.of(now, "root", -8),
                        Row.of(Long.MAX_VALUE, "good", -9)));
        SqlRunner sql =
                server.createTable(
                        POINTS,
                        byDevice + "; sink.on-error=skip; sink.dead-letter-path=" + deadLetters);

        TestViews.insertRows(sql, "t", POINTS, rows);

        assertThat(
                        sql.collectRows(
                                "SELECT COUNT(*), MIN(v) FROM t WHERE device IN ('good', 'expiring')"))
                .containsExactly(Row.of(100L, 0));
        try (Stream<Path> files = Files.list(deadLetters)) {
            String text = files.map(file -> contentOf(file.toFile())).collect(Collectors.joining());
            assertThat(
                            Pattern.compile("\"v\":(-\\d)}}\n")
                                    .matcher(text)
                                    .results()
                                    .map(match -> match.group(1)))
                    .containsExactlyInAnyOrder(
                            "-1", "-2", "-3", "-4", "-5", "-6", "-7", "-8", "-9");
            assertThat(text).contains("ttl time bound", "is BOOLEAN in IoTDB");
        }
    }

    @ParameterizedTest
    @EnumSource(Model.class)
    void testProcessingTimeOverwritesNoRowAcrossJobs(Model model) throws Exception {
        SqlRunner sql =
                server.createTable(
                        "device STRING, v BIGINT",
                        TestServer.createTableOptions(model).replace("; time-column=ts", ""));
        sql.getTableEnvironment()
                .createTemporaryView(
                        "numbers", sql.getStreamEnvironment().fromSequence(1, 100_000));

        sql.run("INSERT INTO t SELECT 'hot', f0 FROM numbers")
                .run("INSERT INTO t SELECT 'hot', -f0 FROM numbers");

        assertThat(sql.collectRows("SELECT COUNT(*), SUM(v) FROM t"))
                .containsExactly(Row.of(200_000L, 0L));
    }

    @Test
    void testAlignedOptionAppliesOnlyToNewDevices() throws Exception {
        SqlRunner sql = server.createTable(POINTS, byDevice);

        sql.run("INSERT INTO t /*+ OPTIONS('aligned' = 'FALSE') */ VALUES (1, 'plain', 1)");
        TestViews.insertRows(
                sql,
                "t",
                POINTS,
                IntStream.range(0, 800)
                        .mapToObj(i -> Row.of(2L + i, i % 2 == 0 ? "plain" : "fresh", i))
                        .toList());

        assertThat(server.query("SHOW DEVICES %s.*", path))
                .containsExactlyInAnyOrder(
                        path + ".plain false null INF", path + ".fresh true null INF");
        assertThat(server.countPoints(path, "v")).isEqualTo(801);
    }

    @Test
    void testLowRateInputIsSentWithoutCheckpoint() throws Exception {
        SqlRunner sql =
                server.createTable(
                        new SqlRunner(),
                        "t",
                        "device STRING, v INT",
                        "path=" + path + "; device-column=device");
        sql.run(
                "CREATE TABLE trickle (v INT) WITH ('connector' = 'datagen', 'rows-per-second' = '2')");

        JobClient job =
                sql.getTableEnvironment()
                        .executeSql("INSERT INTO t SELECT 'd', v FROM trickle")
                        .getJobClient()
                        .orElseThrow();

        Polling.await("the first rows", Duration.ofMinutes(1))
                .until(() -> server.countPoints(path, "v") > 0);
        assertThat(job.getJobStatus().get()).isEqualTo(JobStatus.RUNNING);
        job.cancel().get();
    }

    @Test
    void testTableModelCreatesTablesFromTemplate() throws Exception {
        String prefix = TestServer.createName();
        SqlRunner sql =
                server.createTable(
                        "ts BIGINT, site STRING, Unit STRING, maker STRING, v INT",
                        "model=Table; database=T; table-name="
                                + prefix
                                + "_{site}; tag-columns=Unit; attribute-columns=maker; time-column=ts");

        sql.run(
                "INSERT INTO t VALUES (1, 'north', CAST(NULL AS STRING), 'Acme', 1), (1, 'so uth', 'u', CAST(NULL AS STRING), 2)");

        assertThat(server.queryTables("DESCRIBE t.%s_north", prefix))
                .containsExactly(
                        "time TIMESTAMP TIME",
                        "unit STRING TAG",
                        "maker STRING ATTRIBUTE",
                        "v INT32 FIELD");
        assertThat(sql.collectRows("SELECT * FROM t"))
                .containsExactlyInAnyOrder(
                        Row.of(1L, "north", null, "Acme", 1), Row.of(1L, "so uth", "u", null, 2));
        assertThat(
                        SqlRunner.getRootCauseMessage(
                                () -> sql.run("INSERT INTO t VALUES (1, 'North', 'u', 'Acme', 1)")))
                .contains("has capitals");
    }

    @Test
    void testTableModelRejectsTypeOrCategoryMismatch() throws Exception {
        String name = TestServer.createName();
        server.executeOnTables("CREATE DATABASE IF NOT EXISTS t");
        server.executeOnTables(
                "CREATE TABLE t.%s (moment TIMESTAMP TIME, device STRING TAG, v FLOAT FIELD)",
                name);
        String options = "model=table; database=t; time-column=ts; table-name=" + name;
        SqlRunner compatible =
                server.createTable(
                        "ts BIGINT, device STRING, v FLOAT", options + "; tag-columns=device");

        assertThat(
                        SqlRunner.getRootCauseMessage(() ->
                                server.createTable(POINTS, options + "; tag-columns=device")
                                        .run("INSERT INTO t VALUES (1, 'd', 1)")))
                .contains("t." + name + ".v is FLOAT", "declared as INT");
        assertThat(
                        SqlRunner.getRootCauseMessage(() ->
                                server.createTable(POINTS, options)
                                        .run("INSERT INTO t VALUES (1, 'd', 1)")))
                .contains("device is of category TAG");
        assertThat(
                        compatible
                                .run("INSERT INTO t VALUES (4, 'd', 1.5)")
                                .collectRows("SELECT * FROM t WHERE ts > 3"))
                .containsExactly(Row.of(4L, "d", 1.5f));
    }
}
