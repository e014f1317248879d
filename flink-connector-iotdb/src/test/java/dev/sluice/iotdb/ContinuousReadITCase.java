package dev.sluice.iotdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.testing.SqlRunner;
import dev.sluice.iotdb.IoTDBOptions.Model;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ContinuousReadITCase {
    private static final String COLUMNS = "ts BIGINT, device STRING, v INT";
    private static final String CONTINUOUS_OPTIONS =
            "; scan.mode=continuous; scan.continuous.interval=50 ms; scan.continuous.lateness=100 ms";

    private final TestServer server = TestServer.getShared();

    @ParameterizedTest
    @EnumSource(Model.class)
    void testEmitsHistoryNewDevicesAndOutOfOrderRowsOnce(Model model) throws Exception {
        SqlRunner sql =
                server.createTable(
                        new SqlRunner(),
                        "t",
                        COLUMNS,
                        TestServer.createTableOptions(model) + CONTINUOUS_OPTIONS);
        sql.run("INSERT INTO t VALUES (1000, 'a', 1), (7200000, 'b', 2)");

        try (CloseableIterator<Row> rows =
                sql.getTableEnvironment().executeSql("SELECT v FROM t").collect()) {
            assertThat(takeValues(rows, 2)).containsExactlyInAnyOrder(1, 2);
            // Hours behind b, but in order for a; and a new device with an old row.
            sql.run("INSERT INTO t VALUES (2000, 'a', 3), (5, 'c', 4)");
            assertThat(takeValues(rows, 2)).containsExactlyInAnyOrder(3, 4);
            // Within the lateness with no newer row, and beyond it.
            sql.run("INSERT INTO t VALUES (1900, 'a', 5), (1899, 'a', -1)");
            assertThat(takeValues(rows, 1)).containsExactly(5);
            sql.run("INSERT INTO t VALUES (2001, 'a', 6)");
            assertThat(takeValues(rows, 1)).containsExactly(6);
        }
    }

    @ParameterizedTest
    @CsvSource({"TREE, latest", "TABLE, LATEST", "TREE, 1970-01-01 00:00:02"})
    void testStartsAtConfiguredOffset(Model model, String start) throws Exception {
        SqlRunner sql =
                server.createTable(
                        new SqlRunner("parallelism.default", "1"),
                        "t",
                        COLUMNS,
                        TestServer.createTableOptions(model)
                                + CONTINUOUS_OPTIONS
                                + "; scan.continuous.start="
                                + start);
        sql.run("INSERT INTO t VALUES (1000, 'a', -1), (1999, 'a', -2)");
        AtomicBoolean seen = new AtomicBoolean();

        try (CloseableIterator<Row> rows =
                sql.getTableEnvironment().executeSql("SELECT v FROM t").collect()) {
            CompletableFuture<List<Integer>> first =
                    CompletableFuture.supplyAsync(() -> takeValues(rows, 1))
                            .whenComplete((result, error) -> seen.set(true));
            for (int time = 2_000; !seen.get(); time++) {
                sql.run("INSERT INTO t VALUES (%d, 'a', 1)", time);
            }
            assertThat(first.get()).containsExactly(1);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"SOURCE_WATERMARK()", "ts - INTERVAL '1' SECOND"})
    void testHistoryIsNotLateAndIdleDeviceReleasesWatermark(String watermark) throws Exception {
        SqlRunner sql =
                server.createTable(
                        new SqlRunner(
                                "table.local-time-zone",
                                "America/New_York",
                                "parallelism.default",
                                "1"),
                        "t",
                        "ts TIMESTAMP(3), device STRING, v BIGINT, WATERMARK FOR ts AS "
                                + watermark,
                        TestServer.createTableOptions(Model.TREE)
                                + CONTINUOUS_OPTIONS
                                + "; scan.continuous.idle-timeout=2 s; scan.parallelism=3");
        sql.getTableEnvironment()
                .createTemporaryView("numbers", sql.getStreamEnvironment().fromSequence(0, 12_999));
        // Device 0 becomes idle after the first minute.
        sql.run(
                "INSERT INTO t SELECT CAST(TO_TIMESTAMP_LTZ(1706745600000 + f0 * 10, 3) AS TIMESTAMP(3)), CAST(MOD(f0, 5) AS STRING), f0 FROM numbers WHERE MOD(f0, 5) > 0 OR f0 < 6000");

        try (CloseableIterator<Row> rows =
                sql.getTableEnvironment()
                        .executeSql(
                                "SELECT CAST(COUNT(*) AS INT) FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end")
                        .collect()) {
            assertThat(takeValues(rows, 2)).containsExactly(6_000, 4_800);
        }
    }

    @ParameterizedTest
    @EnumSource(Model.class)
    void testFindsNewAndBackfilledRowsAmongIdleDevices(Model model) throws Exception {
        SqlRunner sql =
                server.createTable(
                        new SqlRunner("parallelism.default", "1"),
                        "t",
                        COLUMNS,
                        TestServer.createTableOptions(model) + CONTINUOUS_OPTIONS);
        TestViews.insertRows(
                sql,
                "t",
                COLUMNS,
                IntStream.range(0, 1_200).mapToObj(i -> Row.of(i * 1_000L, "d" + i, i)).toList());

        try (CloseableIterator<Row> rows =
                sql.getTableEnvironment().executeSql("SELECT v FROM t").collect()) {
            assertThat(takeValues(rows, 1_200)).doesNotHaveDuplicates();
            sql.run(
                    "INSERT INTO t VALUES (%d, 'd700', -1), (5500, 'd5', -2)",
                    System.currentTimeMillis());
            assertThat(takeValues(rows, 2)).containsExactlyInAnyOrder(-1, -2);
        }
    }

    @ParameterizedTest
    @CsvSource({"TREE, SOURCE_WATERMARK()", "TABLE, ts - INTERVAL '1' SECOND"})
    @Timeout(90)
    void testRowsReachTheirWindowsAfterFutureRowAndIdleness(Model model, String watermark)
            throws Exception {
        // The 2099 row has another UTC offset than the other rows.
        SqlRunner sql =
                server.createTable(
                        new SqlRunner(
                                "table.local-time-zone",
                                "America/New_York",
                                "parallelism.default",
                                "1"),
                        "t",
                        "ts TIMESTAMP(3), device STRING, v INT, WATERMARK FOR ts AS " + watermark,
                        TestServer.createTableOptions(model)
                                + CONTINUOUS_OPTIONS
                                + "; scan.continuous.idle-timeout=1 ms");
        sql.run(
                "INSERT INTO t VALUES (TIMESTAMP '2024-02-01 08:00:10', 'a', 1), (TIMESTAMP '2024-02-01 08:01:10', 'a', 2), (TIMESTAMP '2099-07-01 00:00:00', 'a', -1)");

        try (CloseableIterator<Row> rows =
                sql.getTableEnvironment()
                        .executeSql(
                                "SELECT SUM(v) FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end")
                        .collect()) {
            assertThat(takeValues(rows, 1)).containsExactly(1);
            sql.run(
                    "INSERT INTO t VALUES (TIMESTAMP '2024-02-01 08:01:20', 'a', 4), (TIMESTAMP '2024-02-01 08:02:10', 'a', 8)");
            assertThat(takeValues(rows, 1)).containsExactly(6);
        }
    }

    @ParameterizedTest
    @EnumSource(Model.class)
    void testSeparateInsertsOfOneTimestampGiveOneRow(Model model) throws Exception {
        SqlRunner sql =
                server.createTable(
                        new SqlRunner("parallelism.default", "1"),
                        "t",
                        "ts BIGINT, device STRING, a INT, b INT, unselected INT",
                        TestServer.createTableOptions(model)
                                + CONTINUOUS_OPTIONS
                                + "; scan.continuous.lateness=10 min");
        sql.run(
                "INSERT INTO t (ts, device, a, b) VALUES (1000, 'd', 1, 2), (2000, 'd', 3, CAST(NULL AS INT))");

        try (CloseableIterator<Row> rows =
                sql.getTableEnvironment().executeSql("SELECT a, b FROM t").collect()) {
            assertThat(rows.next()).isEqualTo(Row.of(1, 2));
            sql.run("INSERT INTO t (ts, device, b) VALUES (2000, 'd', 4)");
            assertThat(rows.next()).isEqualTo(Row.of(3, 4));
        }
    }

    private static List<Integer> takeValues(Iterator<Row> rows, int count) {
        return Stream.generate(() -> rows.next().<Integer>getFieldAs(0)).limit(count).toList();
    }
}
