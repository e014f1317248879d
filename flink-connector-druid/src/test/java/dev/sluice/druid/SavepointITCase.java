package dev.sluice.druid;

import static dev.sluice.druid.TestDruid.assertContainsIdsOnce;
import static dev.sluice.druid.TestDruid.createIdSink;
import static dev.sluice.druid.TestDruid.createOptions;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.testing.SqlRunner;
import dev.sluice.druid.sink.IngestionMode;
import dev.sluice.servers.Polling;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.StreamSupport;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterJobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Savepoints and manual checkpoints of bounded streaming jobs without periodic checkpointing. */
@Execution(ExecutionMode.CONCURRENT)
class SavepointITCase {
    private static final int ROW_COUNT = 3_000;

    /** The progress of each job's source, by datasource. */
    private static final Map<String, Progress> PROGRESS = new ConcurrentHashMap<>();

    private final String datasource = TestDruid.createUniqueName();
    private final Progress progress = PROGRESS.computeIfAbsent(datasource, _ -> new Progress());
    @TempDir private Path directory;

    @ParameterizedTest
    @EnumSource
    void testSavepointAndManualCheckpointLoseNoRows(IngestionMode ingestionMode) throws Exception {
        JobClient job = startJob(createOptions(ingestionMode, datasource));
        waitForMoreRows();
        triggerSavepoint(job);
        waitForMoreRows();
        triggerCheckpoint(job);
        waitForMoreRows();
        finishJob(job);

        assertContainsIdsOnce(datasource, ROW_COUNT);
    }

    /** After a savepoint the job restarts from its first row, and after a checkpoint from there. */
    @ParameterizedTest
    @CsvSource({"INLINE, true", "STAGED, false", "SEGMENTS, true", "SEGMENTS, false"})
    void testFailureAfterPublishingDuplicatesNoRows(IngestionMode ingestionMode, boolean savepoint)
            throws Exception {
        try (DruidProxy proxy = new DruidProxy()) {
            JobClient job =
                    startJob(
                            createOptions(ingestionMode, datasource, "url", proxy.getAddress()),
                            "restart-strategy.type",
                            "fixed-delay",
                            "restart-strategy.fixed-delay.delay",
                            "10 ms",
                            "restart-strategy.fixed-delay.attempts",
                            "1");
            waitForMoreRows();
            if (savepoint) {
                triggerSavepoint(job);
            } else {
                triggerCheckpoint(job);
            }
            proxy.addOneTimeRule("/candidates", _ -> new DruidProxy.Reply(418, ""));
            finishJob(job);

            assertThat(proxy.allRulesTriggered()).isTrue();
        }
        assertContainsIdsOnce(datasource, ROW_COUNT);
    }

    @ParameterizedTest
    @CsvSource({"INLINE, INLINE", "STAGED, STAGED", "SEGMENTS, SEGMENTS", "INLINE, SEGMENTS"})
    void testStopWithSavepointAndRestoreLosesNoRows(
            IngestionMode ingestionMode, IngestionMode restoredMode) throws Exception {
        JobClient job = startJob(createOptions(ingestionMode, datasource));
        waitForMoreRows();
        triggerSavepoint(job);
        waitForMoreRows();
        String savepoint =
                job.stopWithSavepoint(
                                false, directory.toUri().toString(), SavepointFormatType.CANONICAL)
                        .get();

        finishJob(
                startJob(
                        createOptions(restoredMode, datasource),
                        "execution.state-recovery.path",
                        savepoint));

        assertContainsIdsOnce(datasource, ROW_COUNT);
    }

    private JobClient startJob(Map<String, String> options, String... settings) throws Exception {
        StreamExecutionEnvironment job = SqlRunner.createEnvironment(settings);
        String key = datasource;
        job.fromSource(
                        new DataGeneratorSource<>(
                                id -> id,
                                ROW_COUNT,
                                _ -> () -> PROGRESS.get(key).acquire(),
                                Types.LONG),
                        WatermarkStrategy.noWatermarks(),
                        "ids")
                .sinkTo(createIdSink(options));
        JobClient client = job.executeAsync();
        Polling.await("all tasks to run", Duration.ofMinutes(2))
                .until(() -> areAllTasksRunning(client));
        return client;
    }

    private void waitForMoreRows() {
        long expectedCount = progress.rowCount.get() + 6;
        Polling.await("more rows", Duration.ofMinutes(2))
                .until(() -> progress.rowCount.get() >= expectedCount);
    }

    private void finishJob(JobClient job) throws Exception {
        progress.throttled = false;
        job.getJobExecutionResult().get();
    }

    private void triggerSavepoint(JobClient job) throws Exception {
        job.triggerSavepoint(directory.toUri().toString(), SavepointFormatType.CANONICAL).get();
    }

    private static void triggerCheckpoint(JobClient job) throws Exception {
        getCluster(job).triggerCheckpoint(job.getJobID()).get();
    }

    private static boolean areAllTasksRunning(JobClient job) {
        var graph = getCluster(job).getArchivedExecutionGraph(job.getJobID()).join();
        return graph.getState().isGloballyTerminalState()
                || (graph.getState() == JobStatus.RUNNING
                        && StreamSupport.stream(
                                        graph.getAllExecutionVertices().spliterator(), false)
                                .allMatch(task ->
                                        task.getExecutionState() == ExecutionState.RUNNING));
    }

    /** {@link JobClient} can neither trigger a checkpoint nor report the state of a task. */
    private static MiniCluster getCluster(JobClient job) {
        try {
            Field field = MiniClusterJobClient.class.getDeclaredField("miniCluster");
            field.setAccessible(true);
            return (MiniCluster) field.get(job);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    /** Throttles a source without blocking its thread, which has to process the barriers. */
    private static final class Progress {
        final AtomicLong rowCount = new AtomicLong();
        volatile boolean throttled = true;

        CompletionStage<Void> acquire() {
            rowCount.incrementAndGet();
            return throttled
                    ? CompletableFuture.runAsync(
                            () -> {},
                            CompletableFuture.delayedExecutor(
                                    100, TimeUnit.MILLISECONDS, Runnable::run))
                    : CompletableFuture.completedFuture(null);
        }
    }
}
