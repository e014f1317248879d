package dev.sluice.obhbase;

import static org.apache.flink.types.RowKind.DELETE;
import static org.apache.flink.types.RowKind.INSERT;
import static org.apache.flink.types.RowKind.UPDATE_AFTER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.testing.SqlRunner;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.types.Row;
import org.apache.hadoop.hbase.Cell;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The conversion between columns and stored bytes. */
class MappingTest {
    private static final String FAMILY = "column-family=f";
    @AutoClose private static FakeBackend backend = new FakeBackend("4.3.5.3");
    private SqlFixture fixture;

    @BeforeEach
    void createTable() {
        backend.createTable("t", "f", "g");
        fixture = new SqlFixture(backend, "t");
    }

    @Test
    void testAllTypesUseHBaseEncoding() throws Exception {
        fixture.defineTable(
                        "k INT PRIMARY KEY NOT ENFORCED, a BOOLEAN, b TINYINT, c SMALLINT, d BIGINT, e FLOAT, f DOUBLE,"
                                + " g DECIMAL(5, 2), h STRING, i BYTES, j DATE, l TIME, m TIMESTAMP(3), n TIMESTAMP_LTZ(3)",
                        FAMILY)
                .insertValues(
                        "(-2, TRUE, CAST(-1 AS TINYINT), CAST(258 AS SMALLINT), 1, CAST(1.5 AS FLOAT), 2.0, 1.25, 'é', x'00FF',"
                                + " DATE '1970-01-03', TIME '00:00:01', TIMESTAMP '1970-01-01 00:00:00.001', TO_TIMESTAMP_LTZ(2, 3))");

        assertThat(backend.dumpCells("t", "f"))
                .map(cell -> cell.replace("\\xFF\\xFF\\xFF\\xFE ", "").replace("\\x", ""))
                .containsExactly(
                        "a FF",
                        "b FF",
                        "c 0102",
                        "d 0000000000000001",
                        "e ?C00000",
                        "f @00000000000000",
                        "g 00000002}",
                        "h C3A9",
                        "i 00FF",
                        "j 00000002",
                        "l 000003E8",
                        "m 0000000000000001",
                        "n 0000000000000002");
        assertThat(fixture.queryAllRows())
                .containsExactly(
                        "[-2, true, -1, 258, 1, 1.5, 2.0, 1.25, é, [0, -1], 1970-01-03, 00:00:01,"
                                + " 1970-01-01T00:00:00.001, 1970-01-01T00:00:00.002Z]");
    }

    @Test
    void testRowTableNullsMatchFlinkHBaseConnector() throws Exception {
        fixture.defineTable("k STRING, f ROW<name STRING, age INT>, g ROW<note STRING>")
                .writeChangelog(
                        Row.of("a", Row.of(null, null), Row.of("")),
                        Row.of("b", Row.of("Bo", 65), null));

        assertThat(backend.dumpCells("t", "f"))
                .containsExactly("a age ", "a name null", "b age \\x00\\x00\\x00A", "b name Bo");
        assertThat(fixture.queryAllRows())
                .containsExactly("[a, +I[null, null], +I[]]", "[b, +I[Bo, 65], +I[null]]");
        assertThat(fixture.queryRows("SELECT k FROM t WHERE f.name IS NULL"))
                .containsExactly("[a]");
    }

    @Test
    void testFlatTableBytesMatchDataX() throws Exception {
        fixture.defineTable(
                        "shop STRING, id BIGINT, name STRING, raw_ STRING, gone STRING, ts STRING",
                        FAMILY,
                        "rowkey=店{shop}_{id:text}",
                        "encoding=gbk",
                        "binary-columns=raw_",
                        "nullMode=Empty",
                        "null-string-literal=null",
                        "versionColumn=ts",
                        "time-zone=Asia/Shanghai")
                .writeChangelog(
                        Row.of("a_b", -7L, "中", "\\x00\\xffz", "null", "1970-01-01 08:00:01 250"));

        assertThat(backend.dumpCells("t", "f"))
                .containsExactly(
                        "\\xB5\\xEAa_b_-7 gone ",
                        "\\xB5\\xEAa_b_-7 name \\xD6\\xD0",
                        "\\xB5\\xEAa_b_-7 raw_ \\x00\\xFFz");
        assertThat(backend.readCells("t", "f")).extracting(Cell::getTimestamp).containsOnly(1_250L);
        assertThat(fixture.queryAllRows())
                .containsExactly("[a_b, -7, 中, \\x00\\xFFz, , 1970-01-01 08:00:01.250]");
    }

    @Test
    void testKeyColumnsWithoutSeparatorAreReadFromCells() throws Exception {
        String columns = "a STRING, b STRING, v STRING";
        fixture.defineTable(columns, FAMILY, "rowkey={a}{b}");
        assertThat(SqlRunner.getRootCauseMessage(fixture::queryAllRows))
                .contains("'a' cannot be read", "cell-columns");

        fixture.defineTable(columns, FAMILY, "rowkey={a}{b}", "cell-columns=a, b; v")
                .insertValues("('x', 'y', 'z')");

        assertThat(backend.dumpCells("t", "f")).containsExactly("xy a x", "xy b y", "xy v z");
        assertThat(fixture.queryAllRows()).containsExactly("[x, y, z]");
    }

    @Test
    void testUpdateReplacesMapEntries() throws Exception {
        fixture.defineTable(
                        "k STRING PRIMARY KEY NOT ENFORCED, v STRING, tags MAP<STRING, STRING>",
                        FAMILY,
                        "batchSize=1")
                .writeChangelog(
                        Row.ofKind(INSERT, "k", "1", Map.of("old", "x", "kept", "y")),
                        Row.ofKind(UPDATE_AFTER, "k", "2", Map.of("kept", "z")));

        assertThat(backend.dumpCells("t", "f")).containsExactly("k kept z", "k v 2");
        assertThat(fixture.queryAllRows()).containsExactly("[k, 2, {kept=z}]");
    }

    @Test
    void testUnlistedColumnsAreUnchanged() throws Exception {
        backend.putCells("t", "k f:a 0", "k f:b 0", "k g:c 0", "gone f:a 0", "gone f:b 0");
        fixture.defineTable(
                "x AS 1, k STRING PRIMARY KEY NOT ENFORCED, a STRING, b STRING, `g:c` STRING",
                FAMILY);
        fixture.sql
                .getTableEnvironment()
                .createTemporaryView(
                        "changes",
                        fixture.sql
                                .getTableEnvironment()
                                .fromChangelogStream(
                                        fixture.sql
                                                .getStreamEnvironment()
                                                .fromData(
                                                        Row.ofKind(INSERT, "k", "1"),
                                                        Row.ofKind(DELETE, "gone", "0"))));

        fixture.sql.run("INSERT INTO t (k, a) SELECT f0, f1 FROM changes");

        assertThat(backend.dumpCells("t", "f"))
                .containsExactly("gone b 0", "k a 1", "k a 0", "k b 0");
        assertThat(backend.dumpCells("t", "g")).containsExactly("k c 0");
    }

    @Test
    void testMetadataSetsVersionAndTtl() throws Exception {
        fixture.defineTable(
                        "k STRING PRIMARY KEY NOT ENFORCED, v STRING, ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp',"
                                + " ttl BIGINT METADATA",
                        FAMILY)
                .insertValues(
                        "('kept', 'v', TO_TIMESTAMP_LTZ(5, 3), CAST(NULL AS BIGINT)), ('expired', 'v', TO_TIMESTAMP_LTZ(5, 3), 1000)");

        fixture.defineTable(
                "k STRING PRIMARY KEY NOT ENFORCED, v STRING, ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp'",
                FAMILY);
        assertThat(fixture.queryRows("SELECT ts, k FROM t"))
                .containsExactly("[1970-01-01T00:00:00.005Z, kept]");
    }

    @Test
    void testConstantVersionOverwrites() throws Exception {
        fixture.defineTable(
                        "k STRING PRIMARY KEY NOT ENFORCED, v STRING",
                        FAMILY,
                        "version=0",
                        "batchSize=1")
                .writeChangelog(Row.of("k", "1"), Row.of("k", "2"));

        assertThat(backend.dumpCells("t", "f")).containsExactly("k v 2");
        assertThat(backend.readCells("t", "f")).extracting(Cell::getTimestamp).containsExactly(0L);
    }

    @Test
    void testCompiledPlanDeletesCellUpdatedToNull() throws Exception {

        fixture.defineTable("k STRING PRIMARY KEY NOT ENFORCED, v STRING, n BIGINT", FAMILY);
        String plan =
                fixture.sql
                        .getTableEnvironment()
                        .compilePlanSql(
                                "INSERT INTO t SELECT k, IF(COUNT(*) = 1, 'stale', CAST(NULL AS STRING)), COUNT(*)"
                                        + " FROM (VALUES 'k', 'k') AS s (k) GROUP BY k")
                        .asJsonString();

        fixture.sql.getTableEnvironment().executePlan(PlanReference.fromJsonString(plan)).await();

        assertThat(fixture.queryAllRows()).containsExactly("[k, null, 2]");
    }

    @Test
    void testEachInvalidRowIsSkippedWithItsReason(@TempDir Path directory) throws Exception {
        LocalDateTime time = LocalDateTime.of(2024, 1, 1, 0, 0);
        Map<String, String> none = Map.of();
        fixture.defineTable(
                        "a STRING, b STRING, t TIMESTAMP(6), v STRING, ts STRING, m MAP<STRING, STRING>",
                        FAMILY,
                        "rowkey={a}|{b}|{t}",
                        "version-column=ts",
                        "encoding=latin1",
                        "sink.on-error=skip",
                        "sink.dead-letter-path=" + directory.toUri())
                .writeChangelog(
                        Row.of("valid", "b|", time, "v", "1", none),
                        Row.of(null, "b", time, "v", "1", none),
                        Row.of("a|", "b", time, "v", "1", none),
                        Row.of("a", "b", time.plusNanos(1_000), "v", "1", none),
                        Row.of("a", "b".repeat(40_000), time, "v", "1", none),
                        Row.of("a", "b", time, "中", "1", none),
                        Row.of("a", "b", time, "v", null, none),
                        Row.of("a", "b", time, "v", "-1", none),
                        Row.of("a", "b", time, "v", "yesterday", none),
                        Row.of("a", "b", time, "v", "1", Map.of("v", "clash")),
                        Row.of("a", "b", time, "v", "1", Map.of("", "nameless")));

        assertThat(fixture.queryRows("SELECT a, b FROM t")).containsExactly("[valid, b|]");
        try (Stream<Path> files = Files.list(directory)) {
            assertThat(Files.readString(files.findAny().orElseThrow()))
                    .hasLineCount(10)
                    .containsSubsequence(
                            "'a' is NULL",
                            "contains the separator '|'",
                            "finer than a millisecond",
                            "40011 bytes",
                            "ISO-8859-1 lacks",
                            "'ts' is NULL",
                            "is -1",
                            "'yesterday' is not a time",
                            "qualifier of another column",
                            "NULL or empty key");
        }
    }

    @Test
    void testTypeMismatchErrorNamesTheCell() throws Exception {
        backend.putCells("t", "k f:v 12345678");

        fixture.defineTable("k STRING PRIMARY KEY NOT ENFORCED, v INT", FAMILY);
        assertThat(SqlRunner.getRootCauseMessage(fixture::queryAllRows))
                .contains("cell f:v of the row 'k'", "8 bytes, but INT needs 4");
        fixture.defineTable("k STRING PRIMARY KEY NOT ENFORCED, v DECIMAL(10, 2)", FAMILY);
        assertThat(SqlRunner.getRootCauseMessage(fixture::queryAllRows))
                .contains("not a DECIMAL(10, 2)");
    }

    @Test
    void testUpdatesRequireRowKeyAsPrimaryKey() throws Exception {
        fixture.defineTable(
                "a STRING, b STRING, n BIGINT, PRIMARY KEY (a) NOT ENFORCED",
                FAMILY,
                "rowkey={a}_{b}");

        assertThat(
                        SqlRunner.getRootCauseMessage(() ->
                                fixture.sql.run(
                                        "INSERT INTO t SELECT a, MAX(a), COUNT(*) FROM (VALUES 'x') AS s (a) GROUP BY a")))
                .contains("Declare PRIMARY KEY (a, b)");
    }
}
