package dev.sluice.iotdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.testing.SqlRunner;
import dev.sluice.iotdb.IoTDBOptions.Model;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The server treats some tags as patterns, which would match other devices too. */
class TagPatternsITCase {
    private static final String COLUMNS =
            "ts BIGINT, device STRING, part STRING, v INT, PRIMARY KEY (device, part, ts) NOT ENFORCED";
    private static final List<String> TAGS =
            List.of(
                    "*", "**", "a*", "*a", "a", "aa", "%*", "_*", "!*", "\\*", ".*", "*\n", "[a]*",
                    "%", "_");

    private final TestServer server = TestServer.getShared();

    @ParameterizedTest
    @CsvSource({"1, 1", "2, 2"})
    void testTagMatchesLiterallyInReadsAndDeletes(int tagColumns, long seed) throws Exception {
        Random random = new Random(seed);
        List<Row> rows = new ArrayList<>();
        for (String device : TAGS) {
            for (String part : tagColumns == 1 ? List.of("") : List.of("*", "**", "a*", "a")) {
                rows.add(Row.of(1L, device, part, rows.size()));
            }
        }
        String columns = tagColumns == 1 ? COLUMNS.replace("(device, part,", "(device,") : COLUMNS;
        SqlRunner sql =
                server.createTable(
                        new SqlRunner(),
                        "t",
                        columns,
                        TestServer.createTableOptions(Model.TABLE)
                                + (tagColumns == 1 ? "" : "; tag-columns=device,part"));
        TestViews.insertRows(sql, "t", columns, rows);

        for (int i = 0; i < 5; i++) {
            List<String> chosen =
                    Stream.generate(() -> TAGS.get(random.nextInt(TAGS.size())))
                            .limit(1 + i)
                            .toList();
            String list = chosen.stream().collect(Collectors.joining("', '", "('", "')"));
            assertThat(sql.collectRows("SELECT * FROM t WHERE device IN %s", list))
                    .containsExactlyInAnyOrderElementsOf(
                            rows.stream()
                                    .filter(row -> chosen.contains(row.<String>getFieldAs(1)))
                                    .toList());
        }
        assertThat(sql.collectRows("SELECT * FROM t")).containsExactlyInAnyOrderElementsOf(rows);

        // Every third row, and the tags that would match the most.
        List<Row> deletedRows =
                rows.stream()
                        .filter(row ->
                                row.<Integer>getFieldAs(3) % 3 == 0
                                        || row.<Integer>getFieldAs(3) < 6)
                        .toList();
        TestViews.insertRows(
                sql,
                "t",
                columns,
                deletedRows.stream()
                        .map(row ->
                                Row.ofKind(
                                        RowKind.DELETE, 1L, row.getField(1), row.getField(2), null))
                        .toList());
        rows.removeAll(deletedRows);
        assertThat(sql.collectRows("SELECT * FROM t")).containsExactlyInAnyOrderElementsOf(rows);
    }
}
