package dev.sluice.obhbase;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDateTime;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random filters give the same rows whether they narrow the scan or not. */
class PushDownPropertyTest {
    private static final List<String> NAMES = List.of("", "a", "a!", "ab", "a~", "b", "é", "%");
    private static final List<Long> NUMBERS =
            List.of(Long.MIN_VALUE + 1, -256L, -1L, 0L, 9L, 10L, 255L, Long.MAX_VALUE);
    private static final List<String> OPERATORS = List.of("=", "=", "<", "<=", ">", ">=", "<>");
    private static final int FILTER_COUNT = 16;
    @AutoClose private static FakeBackend backend = new FakeBackend("4.3.5.3");

    @ParameterizedTest
    @ValueSource(strings = {"{s}_{n}", "{n}{s}", "p/{s}_{n:text}/"})
    void testPushDownChangesNoResult(String rowKey) throws Exception {
        backend.server.createTable("t", "f").withRangePartitions("a", "b").inTableGroup();
        SqlFixture fixture = new SqlFixture(backend, "t", "parallelism.default", "1");
        fixture.defineTable("s STRING, n BIGINT, v INT", "column-family=f", "rowkey=" + rowKey)
                .writeChangelog(
                        NAMES.stream()
                                .flatMap(name ->
                                        NUMBERS.stream().map(number -> Row.of(name, number, 1)))
                                .toArray(Row[]::new));
        Random random = new Random(rowKey.hashCode());
        List<String> filters =
                Stream.generate(() -> createRandomFilter(random, 2)).limit(FILTER_COUNT).toList();

        long start = backend.server.getScannedCellCount();
        List<String> narrowed = fixture.queryRows(createUnionQuery(filters, "%s"));
        long cellsRead = backend.server.getScannedCellCount() - start;
        // A filter that also depends on a cell cannot restrict the keys.
        List<String> expected = fixture.queryRows(createUnionQuery(filters, "(%s) OR v = 0"));

        assertThat(narrowed)
                .as("%s", filters)
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(expected);
        assertThat(cellsRead)
                .isLessThan((long) FILTER_COUNT * NAMES.size() * NUMBERS.size() * 9 / 10);
    }

    @Test
    void testTimeRangeScansOnlyMatchingRows() throws Exception {
        backend.createTable("t", "f");
        SqlFixture fixture = new SqlFixture(backend, "t");
        LocalDateTime epoch = LocalDateTime.of(1970, 1, 1, 0, 0);
        fixture.defineTable("d DATE, ts TIMESTAMP(3), v INT", "column-family=f", "rowkey={d}{ts}")
                .writeChangelog(
                        IntStream.range(-5, 5)
                                .mapToObj(i -> Row.of(epoch.toLocalDate(), epoch.plusSeconds(i), i))
                                .toArray(Row[]::new));
        long start = backend.server.getScannedCellCount();

        assertThat(
                        fixture.queryRows(
                                "SELECT v FROM t WHERE d = DATE '1970-01-01' AND ts BETWEEN TIMESTAMP '1969-12-31 23:59:59.000'"
                                        + " AND TIMESTAMP '1970-01-01 00:00:01.000'"))
                .containsExactlyInAnyOrder("[-1]", "[0]", "[1]");
        assertThat(backend.server.getScannedCellCount() - start).isEqualTo(3);
    }

    private static String createUnionQuery(List<String> filters, String condition) {
        return IntStream.range(0, filters.size())
                .mapToObj(i ->
                        "SELECT "
                                + i
                                + ", s, n, v FROM t WHERE "
                                + condition.formatted(filters.get(i)))
                .collect(Collectors.joining(" UNION ALL "));
    }

    private static String createRandomFilter(Random random, int depth) {
        if (depth > 0 && random.nextInt(3) > 0) {
            return "("
                    + createRandomFilter(random, depth - 1)
                    + (random.nextInt(3) > 0 ? " AND " : " OR ")
                    + createRandomFilter(random, depth - 1)
                    + ")";
        }
        String operator = pickRandom(OPERATORS, random);
        return switch (random.nextInt(6)) {
            case 0 ->
                    "s LIKE '"
                            + pickRandom(NAMES, random)
                            + pickRandom(List.of("%", "_", ""), random)
                            + "'";
            case 1 -> pickRandom(NUMBERS, random) + " " + operator + " n";
            case 2, 3 -> "n " + operator + " " + pickRandom(NUMBERS, random);
            default -> "s " + operator + " '" + pickRandom(NAMES, random) + "'";
        };
    }

    private static <T> T pickRandom(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
