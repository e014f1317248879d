package dev.sluice.druid;

import static dev.sluice.druid.TestDruid.API;
import static dev.sluice.druid.TestDruid.assertContainsIdsOnce;
import static dev.sluice.druid.TestDruid.createIdSink;
import static dev.sluice.druid.TestDruid.createOptions;
import static dev.sluice.druid.TestDruid.createUniqueName;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.testing.SqlRunner;
import dev.sluice.druid.sink.IngestionMode;
import dev.sluice.servers.Polling;
import dev.sluice.servers.flink.EmbeddedCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.functions.TableFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Whole jobs on an embedded Flink, which fail, restart and rescale against a real Druid. */
@Execution(ExecutionMode.CONCURRENT)
class RecoveryITCase {
    private static final Duration TIMEOUT = Duration.ofMinutes(3);
    private static final String[] NO_WAIT = {"sink.wait-until-queryable", "false"};

    private final String datasource = createUniqueName();

    @TempDir private Path directory;

    @ParameterizedTest
    @EnumSource
    void testConcurrentJobsAppendToExistingRows(IngestionMode ingestionMode) throws Exception {
        StreamExecutionEnvironment older =
                SqlRunner.createEnvironment("execution.runtime-mode", "batch");
        older.fromSequence(0, 4).sinkTo(createIdSink(createOptions(ingestionMode, datasource)));
        older.execute();

        List<JobClient> jobs = new ArrayList<>();
        for (long first : new long[] {5, 25}) {
            StreamExecutionEnvironment job = createCheckpointedJob();
            generateIds(job, first, 20, 10)
                    .sinkTo(createIdSink(createOptions(ingestionMode, datasource)));
            jobs.add(job.executeAsync());
        }
        for (JobClient job : jobs) {
            job.getJobExecutionResult().get();
        }

        assertContainsIdsOnce(datasource, 45);
    }

    @Test
    void testEachNonEmptyCheckpointSubmitsOneTask() throws Exception {
        StreamExecutionEnvironment job = createCheckpointedJob("parallelism.default", "4");
        // Each subtask emits five numbers for a checkpoint, and every other five are dropped.
        generateIds(job, 0, 400, 20)
                .filter(id -> id % 10 < 5)
                .sinkTo(createIdSink(createOptions(IngestionMode.INLINE, datasource, NO_WAIT)));
        job.execute();

        assertThat(API.getTasks(datasource).size()).isBetween(5, 13);
        TestDruid.awaitLoaded(datasource);
        assertThat(API.countRows(datasource)).isEqualTo(200);
    }

    @ParameterizedTest
    @EnumSource
    void testRecoveryFromFailuresAfterSubmitAndPublish(IngestionMode ingestionMode)
            throws Exception {
        // The request is forwarded, and then its response fails the committer.
        DruidProxy.Rule crash = request -> new DruidProxy.Reply(418, request.forward().content());
        try (DruidProxy proxy =
                new DruidProxy()
                        .addOneTimeRule("POST /druid/indexer/v1/task ", crash)
                        .addOneTimeRule("/candidates", crash)) {
            StreamExecutionEnvironment job =
                    createCheckpointedJob(
                            "restart-strategy.type",
                            "fixed-delay",
                            "restart-strategy.fixed-delay.attempts",
                            "2");
            generateIds(job, 0, 30, 10)
                    .sinkTo(
                            createIdSink(
                                    createOptions(
                                            ingestionMode, datasource, "url", proxy.getAddress())));
            job.execute();

            assertThat(proxy.allRulesTriggered()).isTrue();
        }

        assertContainsIdsOnce(datasource, 30);
    }

    @ParameterizedTest
    @EnumSource
    void testUncommittedCheckpointRestoresWithNewParallelism(IngestionMode ingestionMode)
            throws Exception {
        Map<String, String> options = createOptions(ingestionMode, datasource);
        try (DruidProxy proxy =
                new DruidProxy()
                        .addRule(
                                "POST /druid/indexer/v1/task ",
                                request -> new DruidProxy.Reply(400, "no"))) {
            options.put("url", proxy.getAddress());
            StreamExecutionEnvironment first =
                    createCheckpointedJob(
                            "execution.checkpointing.externalized-checkpoint-retention",
                            "RETAIN_ON_CANCELLATION");
            generateIds(first, 0, 40, 20).uid("ids").sinkTo(createIdSink(options)).uid("druid");

            assertThat(SqlRunner.getRootCauseMessage(first::execute))
                    .contains("Cannot commit", "'sink.skip-commits'");
        }
        Path checkpoint =
                TestDruid.listFiles(directory).stream()
                        .filter(file -> file.endsWith("_metadata"))
                        .max(Comparator.naturalOrder())
                        .orElseThrow();

        options.put("url", TestDruid.URL);
        StreamExecutionEnvironment second =
                createCheckpointedJob(
                        "parallelism.default",
                        "3",
                        "pipeline.auto-generate-uids",
                        "false",
                        "execution.state-recovery.path",
                        checkpoint.toString());
        generateIds(second, 0, 40, 30).uid("ids").sinkTo(createIdSink(options)).uid("druid");
        second.execute();

        assertContainsIdsOnce(datasource, 40);
    }

    /** In streaming mode without checkpoints, the committer's failure reruns the writers too. */
    @ParameterizedTest
    @CsvSource({
        "INLINE, batch",
        "STAGED, batch",
        "SEGMENTS, batch",
        "INLINE, streaming",
        "STAGED, streaming",
        "SEGMENTS, streaming"
    })
    void testBoundedJobRecoversFromWriterAndCommitterFailures(
            IngestionMode ingestionMode, String mode) throws Exception {
        try (DruidProxy proxy =
                new DruidProxy()
                        .addOneTimeRule("/candidates", request -> new DruidProxy.Reply(418, ""))) {
            StreamExecutionEnvironment job =
                    SqlRunner.createEnvironment(
                            "execution.runtime-mode", mode,
                            "parallelism.default", "1",
                            "restart-strategy.type", "fixed-delay",
                            "restart-strategy.fixed-delay.delay", "10 ms",
                            "restart-strategy.fixed-delay.attempts", "2");
            job.fromSequence(0, 99)
                    .map(new FailFirstAttempt())
                    .sinkTo(
                            createIdSink(
                                    createOptions(
                                            ingestionMode,
                                            datasource,
                                            "url",
                                            proxy.getAddress(),
                                            "sink.buffer-flush.max-rows",
                                            "60")));
            job.execute();

            assertThat(proxy.allRulesTriggered()).isTrue();
        }

        assertContainsIdsOnce(datasource, 100);
    }

    @ParameterizedTest
    @EnumSource
    void testUnboundedJobWithoutCheckpointsFlushesBySizeAndInterval(IngestionMode ingestionMode)
            throws Exception {
        SqlRunner sql =
                new SqlRunner("parallelism.default", "1")
                        .run(
                                "CREATE TABLE g (n INT) WITH ('connector'='datagen', 'rows-per-second'='100')")
                        .run(
                                "CREATE TABLE t (ts BIGINT, id BIGINT) %s",
                                TestDruid.formatWithClause(
                                        createOptions(
                                                ingestionMode,
                                                datasource,
                                                "batchSize",
                                                "20",
                                                "sink.buffer-flush.interval",
                                                "2 s")));
        sql.getTableEnvironment().createTemporaryFunction("next_id", NextId.class);
        JobClient job =
                sql.getTableEnvironment()
                        .executeSql(
                                "INSERT INTO t SELECT id, id FROM g, LATERAL TABLE(next_id(n)) AS f(id)")
                        .getJobClient()
                        .orElseThrow();
        try {
            Polling.await("the rows", TIMEOUT).until(() -> API.countRows(datasource) >= 25);
        } finally {
            job.cancel().get();
        }

        assertContainsIdsOnce(datasource, 25);
    }

    @Test
    void testAtLeastOnceCommitsEachBatch() throws Exception {
        StreamExecutionEnvironment job =
                SqlRunner.createEnvironment(
                        "execution.runtime-mode", "batch", "parallelism.default", "1");
        Map<String, String> options =
                createOptions(
                        IngestionMode.INLINE,
                        datasource,
                        "sink.delivery-guarantee",
                        "at-least-once",
                        "batchSize",
                        "10",
                        "sink.inline.max-pending-size",
                        "1 b");
        job.fromSequence(0, 29).sinkTo(createIdSink(options));
        job.execute();

        assertContainsIdsOnce(datasource, 30);
        assertThat(API.getTasks(datasource)).hasSize(3);
    }

    private StreamExecutionEnvironment createCheckpointedJob(String... settings) {
        Configuration config = EmbeddedCluster.createJobConfiguration(settings);
        config.setString("execution.checkpointing.interval", "100 ms");
        config.setString("execution.checkpointing.dir", directory.toUri().toString());
        return EmbeddedCluster.createEnvironment(config);
    }

    private static SingleOutputStreamOperator<Long> generateIds(
            StreamExecutionEnvironment job, long first, long count, int perCheckpoint) {
        return job.fromSource(
                new DataGeneratorSource<>(
                        i -> first + i,
                        count,
                        RateLimiterStrategy.perCheckpoint(perCheckpoint),
                        Types.LONG),
                WatermarkStrategy.noWatermarks(),
                "ids");
    }

    /** Fails its first attempt after the writer has flushed a batch. */
    private static final class FailFirstAttempt extends RichMapFunction<Long, Long> {
        @Override
        public Long map(Long id) {
            if (id == 70 && getRuntimeContext().getTaskInfo().getAttemptNumber() == 0) {
                throw new IllegalStateException("The first attempt fails.");
            }
            return id;
        }
    }

    /** Numbers the first 25 rows, and drops the rest. */
    public static final class NextId extends TableFunction<Long> {
        private long next;

        public void eval(Integer ignored) {
            if (next < 25) {
                collect(next++);
            }
        }
    }
}
