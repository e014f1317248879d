package dev.sluice.druid;

import static dev.sluice.druid.TestDruid.API;
import static dev.sluice.druid.TestDruid.NOON;
import static dev.sluice.druid.TestDruid.createOptions;
import static dev.sluice.druid.TestDruid.createUniqueName;
import static dev.sluice.druid.TestDruid.formatWithClause;
import static dev.sluice.druid.TestDruid.scanRows;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.common.testing.SqlRunner;
import dev.sluice.druid.client.JsonMappers;
import dev.sluice.druid.sink.IngestionMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Writes to a real Druid with SQL. All rows must be queryable when a job ends. */
@Execution(ExecutionMode.CONCURRENT)
class SqlSinkITCase {
    private static final String AT_NOON = "TIMESTAMP '2024-03-06 12:00:00'";

    private final String datasource = createUniqueName();
    private final SqlRunner sql =
            new SqlRunner("execution.runtime-mode", "batch", "parallelism.default", "1");

    @ParameterizedTest
    @EnumSource
    void testScalarTypesAndSpecialCharactersAreStored(IngestionMode ingestionMode)
            throws Exception {
        sql.run(
                        """
                        CREATE TABLE t (ts TIMESTAMP(3), id INT, `the "text"` STRING, big BIGINT, f FLOAT, d DOUBLE,
                          flag BOOLEAN, price DECIMAL(12, 2), bin BYTES, born DATE, seen TIMESTAMP(6)) %s\
                        """,
                        formatWithClause(
                                createOptions(
                                        ingestionMode, datasource, "time-zone", "Asia/Shanghai")))
                .run(
                        """
                        INSERT INTO t SELECT TIMESTAMP '2024-03-06 20:00:00.123', id, s, -9223372036854775807,
                          CAST(0.1 AS FLOAT), CAST('-Infinity' AS DOUBLE), id = 0, 1234567890.12, x'00ff', DATE '1969-12-31',
                          TIMESTAMP '2020-02-02 02:02:00'
                        FROM (VALUES (0, CAST('a,b' AS STRING)), (1, 'a' || CHR(10) || 'b'), (2, '"q"\\'), (3, '温度😀'), (4, ''),
                          (5, CAST(NULL AS STRING))) AS v(id, s)\
                        """);

        assertThat(toJson(scanRows(datasource, "id", "the \\\"text\\\"")))
                .containsExactlyInAnyOrder(
                        "[0,\"a,b\"]",
                        "[1,\"a\\nb\"]",
                        "[2,\"\\\"q\\\"\\\\\"]",
                        "[3,\"温度😀\"]",
                        "[4,\"\"]",
                        "[5,null]");
        assertThat(
                        toJson(
                                scanRows(
                                        datasource,
                                        "__time",
                                        "big",
                                        "f",
                                        "d",
                                        "flag",
                                        "price",
                                        "bin",
                                        "born",
                                        "seen")))
                .contains(
                        "[1709726400123,-9223372036854775807,0.1,\"-Infinity\",\"true\",1.23456789012E9,\"AP8=\","
                                + "\"1969-12-31\",\"2020-02-02T02:02:00\"]");
    }

    @Test
    void testArraysAndNestedJsonAreStored() throws Exception {
        sql.run(
                        "CREATE TABLE t (ts TIMESTAMP(3), tags ARRAY<STRING>, n ARRAY<INT>, m MAP<STRING, INT>, r ROW<x DATE, y ARRAY<DOUBLE>>) %s",
                        formatWithClause(createOptions(IngestionMode.INLINE, datasource)))
                .run(
                        "INSERT INTO t SELECT %s, ARRAY['b', CAST(NULL AS STRING), 'a'], ARRAY[7], MAP[CAST('it''s [0].x' AS STRING), 1, '', CAST(NULL AS INT)], ROW(DATE '2020-01-01', ARRAY[1.5])",
                        AT_NOON);

        assertThat(scanRows(datasource, "tags", "n", "m", "r"))
                .containsExactly(
                        JsonMappers.MAPPER.readTree(
                                "[[\"b\",null,\"a\"],[7],{\"it's [0].x\":1,\"\":null},{\"x\":\"2020-01-01\",\"y\":[1.5]}]"));
        assertThat(
                        API.queryNative(datasource, "segmentMetadata", "'analysisTypes':[]")
                                .findValuesAsText("typeSignature"))
                .containsExactly(
                        "LONG", "ARRAY<STRING>", "ARRAY<LONG>", "COMPLEX<json>", "COMPLEX<json>");
    }

    @Test
    void testRollupUsesQueryGranularity() throws Exception {
        Map<String, String> options =
                createOptions(
                        IngestionMode.INLINE,
                        datasource,
                        "query-granularity",
                        "Hour",
                        "rollup.metrics",
                        "edits=count; added = SUM(added), peak=max(`delta`)");
        sql.run(
                        "CREATE TABLE t (ts BIGINT, page STRING, added INT, delta DOUBLE) %s",
                        formatWithClause(options))
                .run(
                        "INSERT INTO t VALUES (%1$d + 1, 'a', 1, 0.5), (%1$d + 2, 'a', 2, 1.5), (%1$d, 'b', 4, 2)",
                        NOON);

        assertThat(toJson(scanRows(datasource, "__time", "page", "edits", "added", "peak")))
                .containsExactly("[" + NOON + ",\"a\",2,3,1.5]", "[" + NOON + ",\"b\",1,4,2.0]");
    }

    @ParameterizedTest
    @EnumSource(names = {"INLINE", "SEGMENTS"})
    void testDatasourceTemplateAndProcessingTime(IngestionMode ingestionMode) throws Exception {
        Map<String, String> options = createOptions(ingestionMode, "${table_name}_{tenant}");
        options.remove("time-column");
        long before = System.currentTimeMillis();
        sql.run("CREATE TABLE %s (tenant STRING) %s", datasource, formatWithClause(options))
                .run("INSERT INTO %s VALUES ('a'), ('温 度?#+&;'), ('a')", datasource);

        assertThat(API.countRows(datasource + "_a")).isEqualTo(2);
        assertThat(scanRows(datasource + "_温 度?#+&;", "__time"))
                .singleElement()
                .satisfies(row ->
                        assertThat(row.get(0).asLong())
                                .isBetween(before, System.currentTimeMillis()));
    }

    @Test
    void testOverwriteReplacesOnlyWrittenIntervalsAndDeletesFiles() throws Exception {
        Map<String, String> options =
                createOptions(
                        IngestionMode.STAGED,
                        datasource,
                        "sink.buffer-flush.max-rows",
                        "1",
                        "sink.task-context.priority",
                        "75");
        sql.run("CREATE TABLE t (ts DATE, v STRING) %s", formatWithClause(options))
                .run(
                        "INSERT INTO t VALUES (DATE '2024-01-01', 'old'), (DATE '2024-01-02', 'old'), (DATE '2024-01-03', 'old')")
                .run(
                        "INSERT OVERWRITE t VALUES (DATE '2024-01-01', 'new'), (DATE '2024-01-01', 'too'), (DATE '2024-01-03', 'end')");

        assertThat(scanRows(datasource, "v"))
                .map(row -> row.get(0).asText())
                .containsExactlyInAnyOrder("new", "too", "old", "end");
        assertThat(API.getTasks(datasource)).hasSize(2);
        String task = API.getTasks(datasource).get(0).path("id").asText();
        assertThat(
                        API.get("/druid/indexer/v1/task/" + task)
                                .at("/payload/context/priority")
                                .intValue())
                .isEqualTo(75);
        assertThat(TestDruid.listFiles(Path.of(options.get("sink.staging-path")))).isEmpty();
    }

    @Test
    @Timeout(value = 2, unit = TimeUnit.MINUTES)
    void testAppendsWithNestedIntervalsRunConcurrently() throws Exception {
        // The tasks lock the days 0, 0 to 1, 1, and 1 to 2.
        sql.run(
                        "CREATE TABLE t (ts BIGINT, v INT) %s",
                        formatWithClause(
                                createOptions(
                                        IngestionMode.INLINE,
                                        datasource,
                                        "sink.buffer-flush.max-rows",
                                        "2",
                                        "sink.concurrency",
                                        "4")))
                .run(
                        "INSERT INTO t SELECT %d + v * 86400000, v FROM (VALUES (0), (0), (0), (1), (1), (1), (1), (2)) AS t(v)",
                        NOON);

        assertThat(API.getTasks(datasource)).hasSize(4);
        assertThat(API.countRows(datasource)).isEqualTo(8);
    }

    @Test
    void testWriterRejectsInvalidRows(@TempDir Path deadLetters) throws Exception {
        String insert =
                "INSERT INTO t %s VALUES ('2024-03-06 12:00', 1, 'ok'), ('soon', 1, 'x'), ('1709726400000000', 1, 'x'),"
                        + " ('2024-03-06', 12345678901234567.89, 'x'), ('2024-03-06', 1, REPEAT('x', 2000)),"
                        + " (CAST(NULL AS STRING), 1, 'x')";
        sql.run(
                "CREATE TABLE t (ts STRING, price DECIMAL(20, 2), v STRING) %s",
                formatWithClause(
                        createOptions(
                                IngestionMode.INLINE,
                                datasource,
                                "sink.buffer-flush.max-size",
                                "1 kb")));

        assertThat(SqlRunner.getRootCauseMessage(() -> sql.run(insert, "")))
                .startsWith("Cannot write the row (");
        assertThat(API.getTasks(datasource)).isEmpty();

        sql.run(
                insert,
                "/*+ OPTIONS('sink.on-error'='skip', 'sink.dead-letter-path'='"
                        + deadLetters
                        + "') */");

        assertThat(toJson(scanRows(datasource, "v"))).containsExactly("[\"ok\"]");
        assertThat(Files.readString(TestDruid.listFiles(deadLetters).get(0)))
                .hasLineCount(5)
                .contains(
                        "'soon' is not a time",
                        "outside the years",
                        "'decimal-as'",
                        "allows 1024",
                        "time is NULL");
    }

    @Test
    void testExceededPendingSizeFailsBeforeAnyCommit() throws Exception {
        Map<String, String> options =
                createOptions(
                        IngestionMode.INLINE,
                        datasource,
                        "sink.inline.max-pending-size",
                        "20 kb",
                        "sink.buffer-flush.max-size",
                        "8 kb");
        sql.run("CREATE TABLE t (ts TIMESTAMP(3), v STRING) %s", formatWithClause(options))
                .run(
                        "CREATE TABLE g (ts TIMESTAMP(3), v STRING) WITH ('connector'='datagen', 'number-of-rows'='1000')");

        assertThat(SqlRunner.getRootCauseMessage(() -> sql.run("INSERT INTO t SELECT * FROM g")))
                .contains(
                        "20 kb",
                        "'execution.checkpointing.dir'",
                        "'sink.staging-path'",
                        "'at-least-once'");
        assertThat(API.getTasks(datasource)).isEmpty();
    }

    @Test
    @Timeout(120)
    void testExceededPendingSizeDoesNotRestartTheJob() throws Exception {
        StreamExecutionEnvironment job =
                SqlRunner.createEnvironment(
                        "execution.checkpointing.interval", "1 h",
                        "restart-strategy.type", "fixed-delay",
                        "restart-strategy.fixed-delay.attempts", "1",
                        "parallelism.default", "1");
        try (DruidProxy proxy = new DruidProxy()) {
            job.fromSequence(0, 99)
                    .sinkTo(
                            TestDruid.createIdSink(
                                    createOptions(
                                            IngestionMode.INLINE,
                                            datasource,
                                            "url",
                                            proxy.getAddress(),
                                            "sink.inline.max-pending-size",
                                            "1 kb")));

            assertThat(SqlRunner.getRootCauseMessage(job::execute))
                    .contains("'sink.inline.max-pending-size'");
            assertThat(proxy.getRequests())
                    .as("one connection check for each attempt of the writer")
                    .filteredOn(request -> request.line().contains("/waitingTasks"))
                    .hasSize(1);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"INLINE", "SEGMENTS"})
    void testSegmentLoadTimeoutFailsTheJob(IngestionMode ingestionMode) throws Exception {
        API.post(
                "/druid/coordinator/v1/rules/" + datasource,
                "[{\"type\":\"loadForever\",\"tieredReplicants\":{\"cold\":1}}]");
        sql.run(
                "CREATE TABLE t (ts TIMESTAMP(3), v INT) %s",
                formatWithClause(
                        createOptions(
                                ingestionMode,
                                datasource,
                                "sink.wait-until-queryable.timeout",
                                "1 s")));

        assertThat(
                        SqlRunner.getRootCauseMessage(
                                () -> sql.run("INSERT INTO t VALUES (%s, 1)", AT_NOON)))
                .contains("The rows are stored", "load rules");
        API.delete("/druid/coordinator/v1/datasources/" + datasource);
    }

    @Test
    void testPathOutsideDeepStorageIsRejected(@TempDir Path other) throws Exception {
        sql.run(
                "CREATE TABLE t (ts TIMESTAMP(3), v INT) %s",
                formatWithClause(
                        createOptions(
                                IngestionMode.SEGMENTS,
                                datasource,
                                "sink.deep-storage-path",
                                other.toString())));

        assertThat(
                        SqlRunner.getRootCauseMessage(
                                () -> sql.run("INSERT INTO t VALUES (%s, 1)", AT_NOON)))
                .contains("(type 'local', location '" + TestDruid.DEEP_STORAGE);
    }

    private static List<String> toJson(List<JsonNode> rows) {
        return rows.stream().map(JsonNode::toString).toList();
    }
}
