package dev.sluice.iotdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.testing.SqlRunner;
import dev.sluice.iotdb.IoTDBOptions.Model;
import dev.sluice.servers.Polling;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LookupITCase {
    private static final String COLUMNS = "ts BIGINT, device STRING, a INT, b STRING";

    private final TestServer server = TestServer.getShared();

    @ParameterizedTest
    @CsvSource({
        "TREE, true, none",
        "TREE, false, partial",
        "TABLE, true, partial",
        "TABLE, false, none"
    })
    void testLooksUpRowsByTimeAndLatestValuesByDevice(Model model, boolean async, String cache)
            throws Exception {
        String options =
                "; lookup.async="
                        + async
                        + "; lookup.cache="
                        + cache
                        + (cache.equals("none") ? "" : "; lookup.partial-cache.max-rows=10");
        SqlRunner sql =
                server.createTable(
                        new SqlRunner("pipeline.object-reuse", "true"),
                        "t",
                        COLUMNS,
                        TestServer.createTableOptions(model) + options);
        sql.run(
                "INSERT INTO t VALUES (1, 'p', 10, 'old'), (2, 'p', 20, CAST(NULL AS STRING)), (1, 'it''s', 30, 'q'), (3, 'it''s', 40, 'r')");
        List<Row> keys =
                List.of(
                        Row.of(1L, "p"),
                        Row.of(3L, "it's"),
                        Row.of(1L, "p"),
                        Row.of(3L, "p"),
                        Row.of(1L, "missing"),
                        Row.of(1L, "*"),
                        Row.of(null, "it's"),
                        Row.of(1L, null),
                        Row.of(1L, "time"));
        TestViews.createView(sql, "raw_keys", "ts BIGINT, device STRING", keys);
        sql.run("CREATE VIEW k AS SELECT *, PROCTIME() AS arrived FROM raw_keys");
        String join = "SELECT r.* FROM k JOIN t FOR SYSTEM_TIME AS OF k.arrived AS r ON ";
        Row latestOfP = Row.of(2L, "p", 20, "old");
        Row other = Row.of(3L, "it's", 40, "r");

        assertThat(sql.collectRows(join + "r.device = k.device AND r.ts = k.ts"))
                .containsExactlyInAnyOrder(
                        Row.of(1L, "p", 10, "old"), Row.of(1L, "p", 10, "old"), other);
        assertThat(sql.collectRows(join + "r.device = k.device"))
                .containsExactlyInAnyOrder(latestOfP, latestOfP, latestOfP, other, other);
        assertThat(sql.collectRows(join + "r.device = k.device AND r.ts < 3 AND r.a > 15"))
                .containsExactly(latestOfP, latestOfP, latestOfP);
        assertThat(
                        sql.collectRows(
                                join
                                        + "r.device = 'it''s' AND r.ts = k.ts AND r.a = CAST(k.ts AS INT) + 37"))
                .containsExactly(other, other);
    }

    @ParameterizedTest
    @ValueSource(strings = {"STRING", "BYTES"})
    void testLatestValuesOfEveryTypeReflectDeletes(String last) throws Exception {
        String columns =
                "ts BIGINT, device STRING, f FLOAT, d DOUBLE, l BIGINT, b BOOLEAN, born DATE,"
                        + " seen TIMESTAMP(3), `the text` STRING, x "
                        + last;
        String table = TestServer.createTableOptions(Model.TREE);
        Random random = new Random(5);
        List<Double> edgeValues =
                List.of(Double.NaN, Double.NEGATIVE_INFINITY, -0.0, Double.MIN_VALUE);
        List<Row> rows = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            double number =
                    i < edgeValues.size()
                            ? edgeValues.get(i)
                            : Double.longBitsToDouble(random.nextLong());
            String text = List.of("", "null", " 温度😀\n").get(i % 3);
            rows.add(
                    Row.of(
                            1L,
                            "d" + i,
                            i < edgeValues.size()
                                    ? (float) number
                                    : Float.intBitsToFloat(random.nextInt()),
                            number,
                            random.nextLong(),
                            random.nextBoolean(),
                            LocalDate.ofEpochDay(random.nextInt(50_000)),
                            LocalDateTime.of(1969, 1, 1, 0, 0).plusSeconds(random.nextInt()),
                            text,
                            last.equals("BYTES") ? new byte[] {(byte) i, -1} : null));
        }
        SqlRunner sql = server.createTable(new SqlRunner(), "t", columns, table);
        TestViews.insertRows(sql, "t", columns, rows);
        String join =
                "SELECT r.* FROM (SELECT device, PROCTIME() AS p FROM t WHERE ts = 1) AS k"
                        + " JOIN t FOR SYSTEM_TIME AS OF k.p AS r ON r.device = k.device";
        String path = server.parseOptions(table).get("path");

        assertThat(sql.collectRows(join)).containsExactlyInAnyOrderElementsOf(rows);
        server.execute("INSERT INTO %s.d0(time, l) VALUES (2, 7)", path);
        assertThat(sql.collectRows(join.replace("r.*", "r.ts, r.l"))).contains(Row.of(2L, 7L));
        server.execute("DELETE FROM %s.d0.l WHERE time = 2", path);
        assertThat(sql.collectRows(join)).containsExactlyInAnyOrderElementsOf(rows);
    }

    @Test
    void testJoinWithoutDeviceIsRejectedAtPlanning() throws Exception {
        SqlRunner sql =
                server.createTable(
                        new SqlRunner(), "t", COLUMNS, TestServer.createTableOptions(Model.TREE));

        assertThat(
                        SqlRunner.getRootCauseMessage(() ->
                                sql.explain(
                                        "SELECT * FROM (SELECT ts, PROCTIME() AS p FROM t) AS k JOIN t FOR SYSTEM_TIME AS OF k.p AS r ON r.ts = k.ts")))
                .contains("Join on column 'device' too");
    }

    @Test
    void testLookupsAndCancellationLeakNoQuery() throws Exception {
        String table = TestServer.createTableOptions(Model.TREE);
        String path = server.parseOptions(table).get("path");
        SqlRunner sql = server.createTable(new SqlRunner(), "t", COLUMNS, table);
        sql.run("INSERT INTO t VALUES (1, 'p', 10, 'x'), (2, 'p', 20, 'y')");
        sql.run(
                "CREATE TABLE k (ts BIGINT, p AS PROCTIME()) WITH ('connector' = 'datagen', 'fields.ts.min' = '1', 'fields.ts.max' = '2')");

        try (CloseableIterator<Row> rows =
                sql.getTableEnvironment()
                        .executeSql(
                                "SELECT k.ts, r.a FROM k JOIN t FOR SYSTEM_TIME AS OF k.p AS r ON r.ts = k.ts AND r.device = 'p'")
                        .collect()) {
            for (int i = 0; i < 10_000; i++) {
                Row row = rows.next();
                assertThat(row.getField(1)).isEqualTo(row.<Long>getFieldAs(0).intValue() * 10);
            }
            assertThat(server.query("SHOW QUERIES")).hasSizeLessThan(10);
        }

        String name = path.substring(path.lastIndexOf('.') + 1);
        Polling.await("the queries to end", Duration.ofSeconds(30))
                .until(() ->
                        server.query("SHOW QUERIES").stream()
                                .noneMatch(query -> query.contains(name)));
    }
}
