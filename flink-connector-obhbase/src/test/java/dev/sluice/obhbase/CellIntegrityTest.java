package dev.sluice.obhbase;

import static org.apache.flink.types.RowKind.DELETE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.testing.SqlRunner;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Map;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.types.Row;
import org.apache.hadoop.hbase.Cell;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A sink stores every declared value unchanged or fails, and touches no other cell. */
class CellIntegrityTest {
    private static final String KEY = "k STRING PRIMARY KEY NOT ENFORCED, ";
    private static final String FAMILY = "column-family=f";
    private static final String MICROSECONDS = "TIMESTAMP '1970-01-01 00:00:00.001002'";

    @AutoClose private static FakeBackend backend = new FakeBackend("4.3.5.3");
    private SqlFixture fixture;

    @BeforeEach
    void createTable() {
        backend.createTable("t", "f", "g");
        fixture = new SqlFixture(backend, "t", "parallelism.default", "1");
    }

    @Test
    void testQualifiedRowKeyColumnsAreCells() throws Exception {
        fixture.defineTable(
                        "`f:c1` STRING, `f:c2` STRING, `f:c3` STRING, `f:c4` STRING, `f:c5` STRING,"
                                + " `f:c6` STRING, `f:c7` STRING",
                        "rowkey={f:c1}{f:c4}{f:c3}{f:c2}")
                .insertValues("('1', '2', '3', '4', '5', '6', '7')");

        assertThat(backend.dumpCells("t", "f"))
                .containsExactly(
                        "1432 c1 1",
                        "1432 c2 2",
                        "1432 c3 3",
                        "1432 c4 4",
                        "1432 c5 5",
                        "1432 c6 6",
                        "1432 c7 7");
        assertThat(fixture.queryAllRows()).containsExactly("[1, 2, 3, 4, 5, 6, 7]");
    }

    @Test
    void testQualifiedKeyAndVersionAreCellsAndOlderRowsStayReadable() throws Exception {
        String columns = "`f:k` STRING PRIMARY KEY NOT ENFORCED, `f:ts` BIGINT, `f:v` STRING";
        fixture.defineTable(columns, "version-column=f:ts", "cell-columns=f:v")
                .insertValues("('old', 1, 'x')");
        fixture.defineTable(columns, "version-column=f:ts").insertValues("('new', 2, 'y')");

        assertThat(backend.dumpCells("t", "f"))
                .containsExactly(
                        "new k new", "new ts " + "\\x00".repeat(7) + "\\x02", "new v y", "old v x");
        assertThat(fixture.queryAllRows()).containsExactly("[new, 2, y]", "[old, 1, x]");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
                    v TIMESTAMP(6)              | %s                           | 'v'
                    v TIMESTAMP_LTZ(9)          | CAST(%s AS TIMESTAMP_LTZ(9)) | 'v'
                    g ROW<v TIMESTAMP(6)>       | ROW(%s)                      | 'g.v'
                    v MAP<STRING, TIMESTAMP(6)> | MAP['a', %s]                 | 'v'
                    """)
    void testSubMillisecondCellIsInvalid(String column, String value, String name)
            throws Exception {
        fixture.defineTable(KEY + column, FAMILY);

        assertThat(
                        SqlRunner.getRootCauseMessage(() ->
                                fixture.insertValues(
                                        "('k', " + value.formatted(MICROSECONDS) + ")")))
                .contains(name, "00:00:00.001002", "finer than a millisecond", "(3)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TIMESTAMP(6)", "STRING"})
    void testSubMillisecondVersionIsInvalid(String type) throws Exception {
        fixture.defineTable(KEY + "v STRING, ts " + type, FAMILY, "version-column=ts");

        assertThat(
                        SqlRunner.getRootCauseMessage(() ->
                                fixture.insertValues(
                                        "('k', 'v', CAST(%s AS %s))"
                                                .formatted(MICROSECONDS, type))))
                .contains("'ts'", "finer than a millisecond");
    }

    @Test
    void testMillisecondPrecisionRequestsTruncation() throws Exception {
        fixture.defineTable(KEY + "a TIMESTAMP(3), b TIMESTAMP(6)", FAMILY)
                .insertValues(
                        "('sql', " + MICROSECONDS + ", TIMESTAMP '1970-01-01 00:00:00.002000')");
        StreamExecutionEnvironment environment = SqlRunner.createEnvironment();
        environment
                .fromData("stream")
                .sinkTo(
                        backend.configureConnection(ObHBaseSink.<String>builder())
                                .table("t")
                                .rowKey("{k}")
                                .column("k", String.class, key -> key)
                                .column(
                                        "f:a",
                                        DataTypes.TIMESTAMP(3),
                                        key -> LocalDateTime.parse("1970-01-01T00:00:00.003004"))
                                .build());
        environment.execute();

        assertThat(fixture.queryAllRows())
                .containsExactly(
                        "[sql, 1970-01-01T00:00:00.001, 1970-01-01T00:00:00.002]",
                        "[stream, 1970-01-01T00:00:00.003, null]");
    }

    @Test
    void testDeleteKeepsUndeclaredQualifiers() throws Exception {
        backend.putCells("t", "k f:a 1", "k f:other 2", "k g:b 3", "k g:other 4");

        fixture.defineTable(KEY + "`f:a` STRING, g ROW<b STRING>")
                .writeChangelog(Row.ofKind(DELETE, "k", null, null));

        assertThat(backend.dumpCells("t", "f")).containsExactly("k other 2");
        assertThat(backend.dumpCells("t", "g")).containsExactly("k other 4");
        assertThat(fixture.queryAllRows()).isEmpty();
    }

    @Test
    void testDeleteClearsOnlyTheFamilyOfAMap() throws Exception {
        backend.putCells("t", "k f:a 1", "k f:other 2", "k g:b 3", "k g:other 4");

        fixture.defineTable(KEY + "`f:a` STRING, g MAP<STRING, STRING>")
                .writeChangelog(Row.ofKind(DELETE, "k", null, null));

        assertThat(backend.dumpCells("t", "f")).containsExactly("k other 2");
        assertThat(backend.dumpCells("t", "g")).isEmpty();
    }

    @Test
    void testFamilyDeleteScopeClearsDeclaredFamilies() throws Exception {
        backend.putCells("t", "k f:a 1", "k f:other 2", "k g:other 4");

        fixture.defineTable(KEY + "`f:a` STRING", "sink.delete-scope=family")
                .writeChangelog(Row.ofKind(DELETE, "k", null));

        assertThat(backend.dumpCells("t", "f")).isEmpty();
        assertThat(backend.dumpCells("t", "g")).containsExactly("k other 4");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
                    ROW('null'), 'x', MAP['a', 'x'] | empty  | 'v'
                    ROW('x'), 'null', MAP['a', 'x'] | skip   | 'g:w'
                    ROW('x'), 'x', MAP['a', 'null'] | delete | 'g'
                    """)
    void testDefaultNullLiteralAsTextIsInvalid(String values, String nullMode, String name)
            throws Exception {
        fixture.defineTable(
                KEY + "f ROW<v STRING>, `g:w` STRING, g MAP<STRING, STRING>",
                "null-mode=" + nullMode);

        assertThat(
                        SqlRunner.getRootCauseMessage(
                                () -> fixture.insertValues("('k', " + values + ")")))
                .contains("Column " + name, "read back as NULL", "'null-string-literal'");
    }

    @ParameterizedTest
    @CsvSource({"null, true", "N/A, false"})
    void testConfiguredNullLiteralDecides(String literal, boolean isNull) throws Exception {
        fixture.defineTable(KEY + "f ROW<v STRING>", "null-string-literal=" + literal)
                .insertValues("('k', ROW('null'))");

        assertThat(fixture.queryRows("SELECT f.v IS NULL FROM t"))
                .containsExactly("[" + isNull + "]");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
                    ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp'                      | (k, v) VALUES ('k', 'v')
                    ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp', ttl BIGINT METADATA | (k, v, ttl) VALUES ('k', 'v', 3600000)
                    """)
    void testUnlistedTimestampMetadataUsesServerTime(String metadata, String insert)
            throws Exception {
        long startMillis = Instant.now().toEpochMilli();

        fixture.defineTable("x AS 1, " + KEY + "v STRING, " + metadata, FAMILY)
                .sql
                .run("INSERT INTO t %s", insert);

        assertServerTimeSince(startMillis);
    }

    @Test
    void testUnlistedVersionColumnUsesServerTime() throws Exception {
        long startMillis = Instant.now().toEpochMilli();

        fixture.defineTable(KEY + "v STRING, ts BIGINT", FAMILY, "version-column=ts")
                .sql
                .run("INSERT INTO t (k, v) VALUES ('k', 'v')");

        assertServerTimeSince(startMillis);
    }

    @Test
    void testListedTimestampMetadataIsRequired() throws Exception {
        String insert = "INSERT INTO t (k, ts, v) VALUES ('k', %s, 'v')";
        fixture.defineTable(
                        "x AS 1, "
                                + KEY
                                + "v STRING, ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp'",
                        FAMILY)
                .sql
                .run(insert, "TO_TIMESTAMP_LTZ(5, 3)");

        assertThat(backend.readCells("t", "f")).extracting(Cell::getTimestamp).containsExactly(5L);
        assertThat(
                        SqlRunner.getRootCauseMessage(
                                () -> fixture.sql.run(insert, "CAST(NULL AS TIMESTAMP_LTZ(3))")))
                .contains("'timestamp' is NULL");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
                    (a, v) | omits the row-key column 'b'
                    (a, b) | has no column that is stored as a cell
                    """)
    void testIncompleteColumnListIsRejectedAtPlanning(String columnList, String expected)
            throws Exception {
        fixture.defineTable("a STRING, b STRING, v STRING", FAMILY, "rowkey={a}_{b}");

        assertThat(
                        SqlRunner.getRootCauseMessage(() ->
                                fixture.sql.explain(
                                        "INSERT INTO t %s VALUES ('1', '2')", columnList)))
                .contains(expected);
    }

    @Test
    void testMapKeysStayUtf8UnderAnotherEncoding() throws Exception {
        fixture.defineTable(KEY + "f MAP<STRING, STRING>", "encoding=gbk")
                .writeChangelog(Row.of("k", Map.of("中", "中")));

        assertThat(backend.dumpCells("t", "f")).containsExactly("k \\xE4\\xB8\\xAD \\xD6\\xD0");
        assertThat(fixture.queryAllRows()).containsExactly("[k, {中=中}]");
    }

    @Test
    void testMapKeysInAnotherCharsetNeedTheirOption() throws Exception {
        backend.putCells("t", "a f:\\xD6\\xD0 x");
        fixture.defineTable(KEY + "f MAP<STRING, STRING>", "encoding=gbk");
        assertThat(SqlRunner.getRootCauseMessage(fixture::queryAllRows))
                .contains("f:\\xD6\\xD0", "UTF-8", "'map-key-encoding'");

        fixture.defineTable(KEY + "f MAP<STRING, STRING>", "map-key-encoding=gbk")
                .writeChangelog(Row.of("b", Map.of("中", "y")));

        assertThat(backend.dumpCells("t", "f")).containsExactly("a \\xD6\\xD0 x", "b \\xD6\\xD0 y");
        assertThat(fixture.queryAllRows()).containsExactly("[a, {中=x}]", "[b, {中=y}]");
    }

    private static void assertServerTimeSince(long startMillis) throws Exception {
        assertThat(backend.readCells("t", "f"))
                .singleElement()
                .satisfies(cell ->
                        assertThat(cell.getTimestamp())
                                .isBetween(startMillis, startMillis + 600_000));
    }
}
