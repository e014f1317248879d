package dev.sluice.druid;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.testing.SqlRunner;
import java.util.Map;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Validation before a job starts, without a server. */
class PlanningTest {
    private static final String BASE =
            "'connector'='druid', 'url'='localhost', 'datasource'='d', 'time-column'='ts'";

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
                    'url'='ftp://localhost'                              | http or https
                    'url'='http://admin:hunter2@localhost'               | Move them to 'username'
                    'url'='http://localhost', 'tls.enabled'='true'       | must be https
                    'url'='https://localhost', 'tls.enabled'='false'     | uses HTTPS
                    'token'='t', 'username'='u', 'password'='hunter2'    | Keep one authentication
                    'username'='u'                                       | require each other
                    'datasource'='a/b'                                   | contain a slash
                    'datasource'='d_{tenant}'                            | {tenant} must name a column
                    'time-column'='TS'                                   | There is no column 'TS'
                    'time-column'='n'                                    | The time column is INT
                    'segment-granularity'='daily'                        | hour, six_hour
                    'query-granularity'='month'                          | must divide
                    'rollup.metrics'='x=avg(n)'                          | is not a metric
                    'rollup.metrics'='x=sum(tags)'                       | no numeric column 'tags'
                    'rollup.metrics'='n=count'                           | the name of a dimension
                    'sink.delivery-guarantee'='none'                     | exactly-once or at-least-once
                    'sink.staging-path'='staging'                        | absolute path
                    'sink.staging-path'='file://tmp/staging'             | absolute path
                    'sink.staging-path'='oss://bucket/x'                 | cannot read oss://
                    'sink.staging-path'='hdfs://nn/a,b'                  | as a pattern
                    'sink.staging-path'='/a', 'sink.deep-storage-path'='/b' | exclude each other
                    'sink.deep-storage-path'='gs://bucket/x'             | local, HDFS and S3
                    'sink.deep-storage-path'='/d'                        | use 'sink.staging-path' instead
                    'sink.deep-storage-path'='/d', 'rollup.metrics'='c=count' | use 'sink.staging-path' instead
                    'sink.task-context.storeCompactionState'='false'     | guarantee depends on it
                    'sink.use-processing-time'='true'                    | column 'ts'
                    'sink.task-start-timeout'='0 s'                      | must be positive
                    'sink.orphan-retention'='7'                          | at least 1 h
                    """)
    void testInvalidOptionIsRejected(String options, String reason) throws Exception {
        SqlRunner sql =
                SqlRunner.createBatch()
                        .run("CREATE TABLE t (ts BIGINT, n INT, tags ARRAY<INT>) WITH (%s)", BASE);

        assertThat(
                        SqlRunner.getRootCauseMessage(() ->
                                sql.explain(
                                        "INSERT INTO t /*+ OPTIONS(%s) */ SELECT 1, 1, ARRAY[1]",
                                        options)))
                .contains(reason)
                .doesNotContain("hunter2");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "`a,b` INT | no comma",
                "__time BIGINT | can only be the",
                "m MULTISET<INT> | cannot store",
                "m MAP<ARRAY<INT>, INT> | keys"
            })
    void testUnsupportedColumnIsRejected(String column, String reason) throws Exception {
        SqlRunner sql =
                SqlRunner.createBatch()
                        .run("CREATE TABLE t (ts BIGINT, %s) WITH (%s)", column, BASE)
                        .run(
                                "CREATE TABLE g (ts BIGINT, %s) WITH ('connector'='datagen', 'number-of-rows'='1')",
                                column);

        assertThat(
                        SqlRunner.getRootCauseMessage(
                                () -> sql.explain("INSERT INTO t SELECT * FROM g")))
                .contains(reason);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ts", "computed"})
    void testWatermarkWithoutTimeColumnIsRejected(String rowtimeColumn) throws Exception {
        SqlRunner sql =
                new SqlRunner()
                        .run(
                                "CREATE TABLE t (ts TIMESTAMP(3), computed AS ts + INTERVAL '1' SECOND, WATERMARK FOR %1$s AS %1$s)"
                                        + " WITH ('connector'='druid', 'url'='localhost', 'datasource'='d')",
                                rowtimeColumn);
        String insert = "INSERT INTO t %s VALUES (TIMESTAMP '2024-01-01 00:00:00')";

        assertThat(SqlRunner.getRootCauseMessage(() -> sql.explain(insert, "")))
                .contains(
                        "WATERMARK",
                        "'" + rowtimeColumn + "'",
                        "'time-column'",
                        "'sink.use-processing-time' = 'true'");
        assertThat(sql.explain(insert, "/*+ OPTIONS('sink.use-processing-time'='true') */"))
                .contains("Sink(table=");
        assertThat(sql.explain(insert, "/*+ OPTIONS('time-column'='ts') */"))
                .contains("Sink(table=");
    }

    @Test
    void testWatermarkOnDruidTimeColumnNeedsNoOption() throws Exception {
        SqlRunner sql =
                new SqlRunner()
                        .run(
                                "CREATE TABLE t (__time TIMESTAMP(3), WATERMARK FOR __time AS __time)"
                                        + " WITH ('connector'='druid', 'url'='localhost', 'datasource'='d')");

        assertThat(sql.explain("INSERT INTO t VALUES (TIMESTAMP '2024-01-01 00:00:00')"))
                .contains("Sink(table=");
    }

    @Test
    void testInlineRowsWithCheckpointsNeedADirectoryOrAnExplicitLimit() {
        assertThat(SqlRunner.getRootCauseMessage(() -> buildCheckpointedJob(Map.of())))
                .contains(
                        "'execution.checkpointing.dir'",
                        "'sink.staging-path'",
                        "'sink.inline.max-pending-size'");

        buildCheckpointedJob(Map.of(), "execution.checkpointing.dir", "file:///checkpoints");
        buildCheckpointedJob(Map.of(), "execution.runtime-mode", "batch");
        buildCheckpointedJob(Map.of("sink.staging-path", "/staging"));
        buildCheckpointedJob(Map.of("sink.delivery-guarantee", "at-least-once"));
        buildCheckpointedJob(Map.of("sink.inline.max-pending-size", "4 mb"));
    }

    /** Savepoints identify operators by these uids, or else by their number and chaining. */
    @Test
    void testSinkTopologyIsStable() {
        StreamExecutionEnvironment job = SqlRunner.createEnvironment();
        job.fromSequence(0, 1).uid("source").sinkTo(buildSink(Map.of())).uid("druid");
        job.fromSequence(0, 1).uid("other source").sinkTo(buildSink(Map.of()));
        StreamGraph graph = job.getStreamGraph();

        assertThat(graph.getStreamNodes())
                .map(node -> node.getTransformationUID())
                .containsExactlyInAnyOrder(
                        "source",
                        "druid",
                        "druid: planner",
                        "Sink Committer: druid",
                        "other source",
                        null,
                        null,
                        null);
        assertThat(graph.getJobGraph().getNumberOfVertices()).isEqualTo(6);
    }

    private static void buildCheckpointedJob(Map<String, String> options, String... settings) {
        StreamExecutionEnvironment job =
                SqlRunner.createEnvironment(settings).enableCheckpointing(1_000);
        job.fromSequence(0, 1).sinkTo(buildSink(options));
        job.getStreamGraph();
    }

    private static DruidSink<Long> buildSink(Map<String, String> options) {
        DruidSinkBuilder<Long> builder =
                DruidSink.<Long>builder()
                        .url("localhost")
                        .datasource("d")
                        .column("id", long.class, id -> id);
        options.forEach(builder::option);
        return builder.build();
    }

    @Test
    void testUpdatingInputIsRejected() throws Exception {
        SqlRunner sql = new SqlRunner().run("CREATE TABLE t (ts BIGINT, n BIGINT) WITH (%s)", BASE);

        assertThat(
                        SqlRunner.getRootCauseMessage(() ->
                                sql.explain(
                                        "INSERT INTO t SELECT x, COUNT(*) FROM (VALUES (1), (1)) AS v(x) GROUP BY x")))
                .contains("Druid can only append");
    }

    @Test
    void testOverwriteWithSeveralTasksIsRejected() throws Exception {
        String table = "CREATE TABLE t (ts BIGINT) WITH (" + BASE + "%s)";

        assertThat(
                        SqlRunner.getRootCauseMessage(() ->
                                SqlRunner.createBatch()
                                        .run(table, "")
                                        .explain("INSERT OVERWRITE t VALUES (1)")))
                .contains("'sink.staging-path'");
        assertThat(
                        SqlRunner.getRootCauseMessage(() ->
                                new SqlRunner()
                                        .run(table, ", 'sink.staging-path'='/s'")
                                        .explain("INSERT OVERWRITE t VALUES (1)")))
                .containsIgnoringCase("overwrite");
    }

    @Test
    void testSeaTunnelKeysAreAcceptedAndPlanHasNoSecrets() throws Exception {
        SqlRunner sql =
                SqlRunner.createBatch()
                        .run(
                                "CREATE TABLE t (n INT) WITH ('connector'='druid', 'coordinatorUrl'='localhost:8888/', 'datasource'='d',"
                                        + " 'batchSize'='10', 'token'='hunter2')");

        assertThat(sql.explain("INSERT INTO t VALUES (1)"))
                .contains("Sink(table=")
                .doesNotContain("hunter2");
    }

    @Test
    void testLineageContainsDatasource() {
        DruidSink<Long> sink =
                DruidSink.<Long>builder()
                        .url("localhost")
                        .datasource("d_{id}")
                        .column("id", long.class, id -> id)
                        .build();

        assertThat(sink.getLineageVertex().datasets())
                .map(dataset -> dataset.namespace() + " " + dataset.name())
                .containsExactly("druid://localhost:8888 d_{id}");
    }
}
