package dev.sluice.iotdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.testing.SqlRunner;
import dev.sluice.iotdb.IoTDBOptions.Model;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Random queries must give the same rows with push-down as without. */
class PushDownITCase {
    private static final String COLUMNS =
            "ts TIMESTAMP(3), device STRING, i INT, l BIGINT, f FLOAT, d DOUBLE, n DOUBLE, s STRING, b BOOLEAN";

    /** Daylight saving ends in Berlin two days later. */
    private static final LocalDateTime START = LocalDateTime.of(2023, 10, 27, 0, 0);

    private static final List<String> DEVICES =
            List.of("a", "ab", "a.x", "it's", "lacking", "large");
    private static final List<String> TEXTS = List.of("", "x", "X", "it's", "a\\", "温度", "😀");
    private static final List<String> OPERATORS = List.of("=", "<>", "<", "<=", ">", ">=");
    private static final int QUERIES_PER_JOB = 10;

    private final TestServer server = TestServer.getShared();

    @ParameterizedTest
    @CsvSource({"TREE, 1", "TABLE, 2"})
    void testPushDownPreservesResults(Model model, long seed) throws Exception {
        compareResults(model, seed, 3);
    }

    @Tag("long")
    @ParameterizedTest
    @CsvSource({"TREE, 3", "TABLE, 4"})
    void testPushDownPreservesResultsOfManyQueries(Model model, long seed) throws Exception {
        compareResults(model, seed, 20);
    }

    @ParameterizedTest
    @EnumSource(Model.class)
    void testExplainShowsPushDowns(Model model) throws Exception {
        SqlRunner sql = server.createTable(COLUMNS, TestServer.createTableOptions(model));

        assertThat(
                        sql.explain(
                                "SELECT i FROM t WHERE ts > TIMESTAMP '2020-01-01 00:00:00' AND device = 'a' LIMIT 3"))
                .containsPattern(
                        "filter=\\[and\\(>\\(ts, .*=\\(device, .*project=\\[i], limit=\\[3]");
        assertThat(sql.explain("SELECT i FROM t WHERE d > 1.5 AND s < 'x'"))
                .contains("filter=[>(d, 1.5:DECIMAL(2, 1))]");
        assertThat(
                        sql.explain(
                                "SELECT device, COUNT(*), COUNT(s), AVG(f), SUM(i), MIN(l), MAX(ts) FROM t GROUP BY device"))
                .contains("aggregates=[grouping=[device]");
        assertThat(sql.explain("SELECT SUM(f) FROM t")).doesNotContain("aggregates=[grouping");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 4})
    void testAggregatesOfWideTableFitServerMemory(int readers) throws Exception {
        String table = TestServer.createTableOptions(Model.TREE);
        List<String> names = IntStream.range(0, 500).mapToObj(i -> "m" + i).toList();
        for (int device = 0; device < 20; device++) {
            server.execute(
                    "INSERT INTO %s.d%d(time, %s) ALIGNED VALUES (1%s)",
                    server.parseOptions(table).get("path"),
                    device,
                    String.join(", ", names),
                    ", 1.5".repeat(names.size()));
        }
        SqlRunner sql =
                server.createTable(
                        "ts BIGINT, device STRING, " + String.join(" DOUBLE, ", names) + " DOUBLE",
                        table + "; scan.parallelism=" + readers);

        assertThat(sql.collectRows("SELECT COUNT(*), MAX(ts), COUNT(m499), SUM(m300) FROM t"))
                .containsExactly(Row.of(20L, 1L, 20L, 30.0));
    }

    @Test
    void testLimitCountsOnlyMatchingRows() throws Exception {
        SqlRunner sql =
                server.createTable(
                        "ts BIGINT, device STRING, v DOUBLE",
                        TestServer.createTableOptions(Model.TREE));
        sql.run("INSERT INTO t VALUES (1, 'a', 1.0), (2, 'a', 1.0), (3, 'a', 2.0), (4, 'b', 3.0)");

        assertThat(sql.collectRows("SELECT * FROM t LIMIT 3")).hasSize(3).doesNotHaveDuplicates();
        assertThat(sql.collectRows("SELECT v FROM t WHERE v > 1.0 AND device = 'a' LIMIT 1"))
                .containsExactly(Row.of(2.0));
    }

    @Test
    void testInstantFilterIsIndependentOfSessionZone() throws Exception {
        SqlRunner sql =
                server.createTable(
                        new SqlRunner("table.local-time-zone", "Asia/Shanghai"),
                        "t",
                        "ts TIMESTAMP_LTZ(3), device STRING, v INT",
                        TestServer.createTableOptions(Model.TREE));
        sql.run(
                "INSERT INTO t VALUES (TO_TIMESTAMP_LTZ(1706716799999, 3), 'a', 1), (TO_TIMESTAMP_LTZ(1706716800000, 3), 'a', 2)");

        assertThat(
                        sql.collectRows(
                                "SELECT v FROM t WHERE ts >= TO_TIMESTAMP_LTZ(1706716800000, 3)"))
                .containsExactly(Row.of(2));
        assertThat(sql.collectRows("SELECT v FROM t WHERE ts < TIMESTAMP '2024-02-01 00:00:00'"))
                .containsExactly(Row.of(1));
    }

    private void compareResults(Model model, long seed, int jobs) throws Exception {
        Random random = new Random(seed);
        String table = TestServer.createTableOptions(model) + "; time-zone=Europe/Berlin";
        SqlRunner pushed = server.createTable(COLUMNS, table);
        TestViews.insertRows(pushed, "t", COLUMNS, generateRows(random, 6_000));
        // These stay in the server's memory, over the flushed ones.
        TestViews.insertRows(
                pushed,
                "t /*+ OPTIONS('sink.durability' = 'acknowledged') */",
                COLUMNS,
                generateRows(random, 50));
        pushed.getTableEnvironment()
                .getConfig()
                .set("table.optimizer.reuse-source-enabled", "false");
        // Here all the queries of a job share one scan, of every column that any of them names.
        SqlRunner plain = server.createTable(COLUMNS, table);
        plain.getTableEnvironment()
                .getConfig()
                .set("table.optimizer.source.predicate-pushdown-enabled", "false")
                .set("table.optimizer.source.aggregate-pushdown-enabled", "false");
        assertThat(plain.explain("SELECT MAX(i) FROM t WHERE device = 'a'"))
                .doesNotContain("filter=[=", "aggregates=[grouping");

        for (int job = 0; job < jobs; job++) {
            List<String> queries =
                    Stream.generate(() -> generateQuery(random)).limit(QUERIES_PER_JOB).toList();
            Map<Integer, List<String>> expected = runQueries(plain, queries);
            Map<Integer, List<String>> actual = runQueries(pushed, queries);
            for (int i = 0; i < queries.size(); i++) {
                assertThat(actual.get(i)).as(queries.get(i)).isEqualTo(expected.get(i));
            }
        }
    }

    /** One job for many queries, since starting a job takes longer than any of them. */
    private static Map<Integer, List<String>> runQueries(SqlRunner sql, List<String> queries)
            throws Exception {
        String union =
                IntStream.range(0, queries.size())
                        .mapToObj(i -> "SELECT " + i + ", x FROM (" + queries.get(i) + ")")
                        .collect(Collectors.joining(" UNION ALL "));
        return sql.collectRows("%s", union).stream()
                .sorted(Comparator.comparing(Row::toString))
                .collect(
                        Collectors.groupingBy(
                                row -> row.getFieldAs(0),
                                Collectors.mapping(row -> row.getFieldAs(1), Collectors.toList())));
    }

    private static List<Row> generateRows(Random random, int large) {
        List<Row> rows = new ArrayList<>();
        for (String device : DEVICES) {
            for (int i = 0; i < (device.equals("large") ? large : 40); i++) {
                LocalDateTime time =
                        device.equals("large")
                                ? START.plusMinutes(i)
                                : START.plusMinutes(30L * random.nextInt(200));
                Row row =
                        Row.of(
                                time,
                                device,
                                pickRandom(random, List.of(-1, 0, 1, 2, Integer.MAX_VALUE)),
                                device.equals("large")
                                        ? (long) i
                                        : pickRandom(
                                                random,
                                                List.of(
                                                        0L,
                                                        1L,
                                                        (1L << 53) + 1,
                                                        Long.MIN_VALUE,
                                                        Long.MAX_VALUE)),
                                pickRandom(random, List.of(-1.5f, 0.25f, 2f, 16_777_216f)),
                                pickRandom(random, List.of(-2.5, -0.5, 0.25, 1.0, 4.0)),
                                pickRandom(
                                        random,
                                        List.of(
                                                Double.NaN,
                                                -0.0,
                                                0.0,
                                                0.1,
                                                2.0,
                                                Double.POSITIVE_INFINITY)),
                                pickRandom(random, TEXTS),
                                random.nextBoolean());
                for (int field = 2; field < row.getArity(); field++) {
                    boolean dense = device.equals("large") && field == 3;
                    if (!dense
                            && (random.nextInt(3) == 0
                                    || (device.equals("lacking") && field != 5))) {
                        row.setField(field, null);
                    }
                }
                rows.add(row);
            }
        }
        return rows;
    }

    private static String generateQuery(Random random) {
        if (random.nextBoolean()) {
            String columns =
                    Stream.of("ts", "device", "i", "f", "n", "s")
                            .filter(column -> random.nextBoolean())
                            .map(PushDownITCase::formatAsText)
                            .collect(Collectors.joining());
            return "SELECT ''"
                    + columns
                    + " AS x FROM t WHERE "
                    + generateCondition(random, 9)
                    + (random.nextBoolean() ? " AND " + generateCondition(random, 9) : "");
        }
        boolean grouped = random.nextBoolean();
        String aggregates =
                Stream.generate(() ->
                                pickRandom(
                                        random,
                                        List.of(
                                                "COUNT(*)",
                                                "COUNT(s)",
                                                "COUNT(n)",
                                                "SUM(i)",
                                                "SUM(l)",
                                                "SUM(d)",
                                                "SUM(n)",
                                                "AVG(i)",
                                                "AVG(l)",
                                                "AVG(f)",
                                                "AVG(d)",
                                                "MIN(i)",
                                                "MAX(l)",
                                                "MIN(l)",
                                                "MIN(f)",
                                                "MAX(d)",
                                                "COUNT(ts)")))
                        .limit(3)
                        .map(PushDownITCase::formatAsText)
                        .collect(Collectors.joining());
        return "SELECT "
                + (grouped ? "device" : "''")
                + aggregates
                + " AS x FROM t"
                + (random.nextInt(3) == 0 ? "" : " WHERE " + generateCondition(random, 4))
                + (grouped ? " GROUP BY device" : "");
    }

    private static String generateCondition(Random random, int kinds) {
        String operator = " " + pickRandom(random, OPERATORS) + " ";
        return switch (random.nextInt(kinds)) {
            case 0, 1 ->
                    "ts"
                            + operator
                            + "TIMESTAMP '"
                            + START.plusMinutes(30L * random.nextInt(210))
                                    .toString()
                                    .replace('T', ' ')
                            + ":00'";
            case 2 ->
                    pickRandom(
                                    random,
                                    List.of(
                                            "device = %s",
                                            "device IN (%s, 'large')",
                                            "device LIKE 'a%%'",
                                            "device <> %s"))
                            .formatted(quoteLiteral(pickRandom(random, DEVICES)));
            case 3 ->
                    pickRandom(random, List.of("i", "l"))
                            + operator
                            + pickRandom(
                                    random,
                                    List.of(
                                            "0",
                                            "1",
                                            "1.5",
                                            "9007199254740993",
                                            "2147483647",
                                            "-9223372036854775808"));
            case 4, 5 ->
                    pickRandom(random, List.of("f", "d", "n", "n"))
                            + operator
                            + pickRandom(
                                    random,
                                    List.of(
                                            "0",
                                            "0.0",
                                            "0.1",
                                            "1E-1",
                                            "0.25",
                                            "CAST(0.1 AS FLOAT)",
                                            "16777217",
                                            "2"));
            case 6 -> "s" + operator + quoteLiteral(pickRandom(random, TEXTS));
            case 7 ->
                    pickRandom(
                            random,
                            List.of(
                                    "b",
                                    "NOT b",
                                    "b IS NULL",
                                    "s IS NOT NULL",
                                    "i IN (1, 2)",
                                    "NOT (n < 1E0)",
                                    "d BETWEEN -1 AND 1"));
            default ->
                    "("
                            + generateCondition(random, 8)
                            + " OR "
                            + generateCondition(random, 8)
                            + ")";
        };
    }

    private static String formatAsText(String expression) {
        return " || '|' || COALESCE(CAST(" + expression + " AS STRING), 'null')";
    }

    private static String quoteLiteral(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    private static <V> V pickRandom(Random random, List<V> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
