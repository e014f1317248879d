package dev.sluice.obhbase;

import static org.apache.flink.types.RowKind.DELETE;
import static org.apache.flink.types.RowKind.INSERT;
import static org.apache.flink.types.RowKind.UPDATE_AFTER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.testing.SqlRunner;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.types.Row;
import org.apache.hadoop.hbase.Cell;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The contract that must hold on every backend. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class BackendContractTestBase {
    private static final String KEY_VALUE = "k STRING, v STRING, PRIMARY KEY (k) NOT ENFORCED";
    private static final String FAMILY = "column-family=f";

    private Backend backend;
    private int tableCount;
    private String table;
    private SqlFixture fixture;

    abstract Backend createBackend() throws Exception;

    @BeforeAll
    void startBackend() throws Exception {
        backend = createBackend();
    }

    @AfterAll
    void stopBackend() throws Exception {
        if (backend != null) {
            backend.close();
        }
    }

    @BeforeEach
    void createTable() throws Exception {
        table = "t" + ++tableCount;
        backend.createTable(table, "f", "g");
        fixture = new SqlFixture(backend, table, "pipeline.object-reuse", "true");
    }

    @Test
    void testInsertAfterDeleteInOneBatchIsKept() throws Exception {
        backend.putCells(table, "k f:v 0");

        fixture.defineTable(KEY_VALUE, FAMILY, "sink.parallelism=2")
                .writeChangelog(
                        Row.ofKind(INSERT, "k", "1"),
                        Row.ofKind(DELETE, "k", "1"),
                        Row.ofKind(INSERT, "k", "2"));

        assertThat(backend.dumpCells(table, "f")).containsExactly("k v 2");
    }

    @Test
    void testKeyOnlyDeleteRemovesAllVersions() throws Exception {
        fixture.defineTable(
                        "k STRING, v STRING, `g:w` STRING, ts BIGINT, PRIMARY KEY (k) NOT ENFORCED",
                        FAMILY,
                        "version-column=ts",
                        "sink.buffer-flush.max-rows=1")
                .writeChangelog(
                        Row.ofKind(INSERT, "k", "1", "1", 1_000L),
                        Row.ofKind(UPDATE_AFTER, "k", "2", "2", 2_000L),
                        Row.ofKind(INSERT, "other", "3", "3", 3_000L),
                        Row.ofKind(DELETE, "k", null, null, null));

        assertThat(backend.dumpCells(table, "f")).containsExactly("other v 3");
        assertThat(backend.dumpCells(table, "g")).containsExactly("other w 3");
    }

    @Test
    void testSkippedNullsKeepEarlierCells() throws Exception {
        fixture.defineTable(
                        "k STRING, a STRING, b STRING, PRIMARY KEY (k) NOT ENFORCED",
                        FAMILY,
                        "null-mode=skip")
                .writeChangelog(
                        Row.of("k", "1", null),
                        Row.of("k", null, "2"),
                        Row.of("no cells", null, null));

        assertThat(backend.dumpCells(table, "f")).containsExactly("k a 1", "k b 2");
    }

    @Test
    void testUpdateToNullDeletesAllCellVersions() throws Exception {
        backend.putCells(table, "k f:a 0");

        fixture.defineTable(
                        "k STRING, a STRING, b STRING, PRIMARY KEY (k) NOT ENFORCED",
                        FAMILY,
                        "sink.buffer-flush.max-rows=1")
                .writeChangelog(
                        Row.ofKind(INSERT, "k", "1", null),
                        Row.ofKind(UPDATE_AFTER, "k", null, "2"));

        assertThat(backend.dumpCells(table, "f")).containsExactly("k b 2");
    }

    @Test
    void testLateOlderVersionIsStoredButNotRead() throws Exception {
        fixture.defineTable(
                        "k STRING, v STRING, ts BIGINT, PRIMARY KEY (k) NOT ENFORCED",
                        FAMILY,
                        "version-column=ts")
                .writeChangelog(Row.of("k", "new", 2_000L), Row.of("k", "old", 1_000L));

        assertThat(fixture.queryAllRows()).containsExactly("[k, new, 2000]");
        assertThat(backend.readCells(table, "f"))
                .extracting(Cell::getTimestamp)
                .containsExactly(2_000L, 1_000L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void testCachedLookupReturnsRowOfEachKey(boolean async) throws Exception {
        String zeros = "\\x00\\x00\\x00";
        backend.putCells(
                table,
                zeros + "\\x01 f:v one",
                zeros + "\\x02 f:v two",
                zeros + "\\xC8 g:w only g");
        fixture.defineTable(
                        "id INT, v STRING, `g:w` STRING, PRIMARY KEY (id) NOT ENFORCED",
                        FAMILY,
                        "lookup.async=" + async,
                        "lookup.cache=partial",
                        "lookup.partial-cache.max-rows=10")
                .defineProbeView(Types.INT, Arrays.asList(1, 2, 1, 3, null, 200));

        assertThat(
                        fixture.queryRows(
                                "SELECT k, t.* FROM probe LEFT JOIN t FOR SYSTEM_TIME AS OF pt ON id = k"))
                .containsExactlyInAnyOrder(
                        "[1, 1, one, null]",
                        "[2, 2, two, null]",
                        "[1, 1, one, null]",
                        "[3, null, null, null]",
                        "[null, null, null, null]",
                        "[200, 200, null, only g]");
    }

    @Test
    void testSplitScanReturnsEachRowOnceWithAllFamilies() throws Exception {
        backend.putCells(
                table, "a f:x 1", "b f:x 2", "b g:y 3", "c g:y 4", "d f:x 5", "e f:undeclared 6");

        fixture.defineTable(
                "k STRING, f ROW<x STRING>, g ROW<y STRING>",
                "scan.split-keys=b,d",
                "scan.fetch-size=1");

        assertThat(fixture.queryAllRows())
                .containsExactlyInAnyOrder(
                        "[a, +I[1], +I[null]]",
                        "[b, +I[2], +I[3]]",
                        "[c, +I[null], +I[4]]",
                        "[d, +I[5], +I[null]]");
    }

    @Test
    void testMissingTableFailsAtStartupWithDdl() throws Exception {
        fixture.defineTable(KEY_VALUE, "column-family=absent");

        assertThat(
                        SqlRunner.getRootCauseMessage(() ->
                                fixture.sql.run(
                                        "INSERT INTO t SELECT * FROM (VALUES ('k', 'v')) WHERE RAND() > 1")))
                .contains("The table " + table + "$absent does not exist")
                .contains("CREATE TABLE `" + table + "$absent` (K VARBINARY(1024)");
    }

    @Test
    void testOnlyRowWithOversizedValueIsSkipped(@TempDir Path deadLetters) throws Exception {
        Row[] rows = new Row[20];
        Arrays.setAll(
                rows,
                i -> Row.of("k" + i, i == 13 ? "x".repeat(Backend.MAX_VALUE_LENGTH + 1) : "fits"));

        fixture.defineTable(
                        KEY_VALUE,
                        FAMILY,
                        "sink.concurrency=1",
                        "sink.on-error=skip",
                        "sink.dead-letter-path=" + deadLetters.toUri())
                .writeChangelog(rows);

        assertThat(backend.dumpCells(table, "f"))
                .hasSize(19)
                .noneMatch(cell -> cell.startsWith("k13"));
        try (Stream<Path> files = Files.list(deadLetters)) {
            assertThat(Files.readAllLines(files.findAny().orElseThrow()))
                    .singleElement()
                    .asString()
                    .contains("longer than the column", "\"row\":{\"k\":\"k13\",\"v\":\"xxx");
        }
    }
}
