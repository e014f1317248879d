package dev.sluice.druid.sink.committer;

import static dev.sluice.druid.TestDruid.API;
import static dev.sluice.druid.TestDruid.DAY;
import static dev.sluice.druid.TestDruid.NOON;
import static dev.sluice.druid.TestDruid.assertContainsIdsOnce;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.testing.SqlRunner;
import dev.sluice.druid.DruidProxy;
import dev.sluice.druid.DruidProxy.Reply;
import dev.sluice.druid.TestDruid;
import dev.sluice.druid.client.DruidClient;
import dev.sluice.druid.sink.DruidSinkConfig;
import dev.sluice.druid.sink.IngestionMode;
import dev.sluice.druid.sink.SinkFixtures;
import dev.sluice.druid.sink.committable.CommittableAggregator;
import dev.sluice.druid.sink.committable.DruidCommittable;
import dev.sluice.druid.sink.committable.DruidCommittableSerializer;
import dev.sluice.druid.sink.storage.DeepStorageLayout;
import dev.sluice.druid.sink.writer.WriterFixtures;
import dev.sluice.servers.Polling;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.table.data.GenericRowData;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Recovery scenarios of single commits against a real Druid. */
@Execution(ExecutionMode.CONCURRENT)
class CommitProtocolITCase {
    private static final String SUBMIT = "POST /druid/indexer/v1/task ";
    private static final String WEEK = "2024-03-04/2024-03-11";

    private final String datasource = TestDruid.createUniqueName();
    private DruidProxy proxy;

    @BeforeEach
    void startProxy() throws IOException {
        proxy = new DruidProxy();
    }

    @AfterEach
    void stopProxy() {
        proxy.close();
    }

    @ParameterizedTest
    @EnumSource
    void testLostResponsesDuplicateNoRows(IngestionMode ingestionMode) throws Exception {
        DruidProxy.Rule dropResponse =
                request -> {
                    request.forward();
                    return DruidProxy.CONNECTION_CLOSED;
                };
        proxy.addOneTimeRule(SUBMIT, dropResponse);
        if (ingestionMode == IngestionMode.SEGMENTS) {
            proxy.addOneTimeRule("segmentAllocate", dropResponse)
                    .addOneTimeRule("segmentTransactionalAppend", dropResponse);
        }
        DruidSinkConfig config = createConfig(ingestionMode);

        publishCommittables(config, createCommittable(config, 0, 5, NOON));

        assertThat(proxy.allRulesTriggered()).isTrue();
        assertContainsIdsOnce(datasource, 5);
    }

    /** The task is kept running after it has published, and is then killed. */
    @ParameterizedTest
    @EnumSource(names = {"INLINE", "STAGED"})
    void testTaskKilledAfterPublishingIsNotRetried(IngestionMode ingestionMode) throws Exception {
        String rules = "/druid/coordinator/v1/rules/" + datasource;
        API.post(rules, "[{\"type\":\"loadForever\",\"tieredReplicants\":{\"cold\":1}}]");
        DruidSinkConfig config = createConfig(ingestionMode);
        DruidCommittable committable = createCommittable(config, 0, 5, NOON);
        proxy.addOneTimeRule(
                SUBMIT,
                request -> {
                    API.submitTask(
                            request.getText()
                                    .replace(
                                            "\"maxParseExceptions\"",
                                            "\"awaitSegmentAvailabilityTimeoutMillis\":5000,\"maxParseExceptions\""));
                    Polling.await("the segment", Duration.ofMinutes(2))
                            .until(() -> !API.getSegments(datasource).isEmpty());
                    API.post(
                            "/druid/indexer/v1/task/" + committable.getTaskId(0) + "/shutdown", "");
                    API.post(rules, "[]");
                    return new Reply(200, "{}");
                });

        publishCommittables(config, committable);

        assertThat(API.getTasks(datasource).findValuesAsText("statusCode"))
                .containsExactly("FAILED");
        assertContainsIdsOnce(datasource, 5);
    }

    @ParameterizedTest
    @EnumSource
    void testRestoreAfterCompactionAndTaskRecordDeletion(IngestionMode ingestionMode)
            throws Exception {
        DruidSinkConfig config = createConfig(ingestionMode);
        DruidCommittable committable = createCommittable(config, 0, 5, NOON);
        publishCommittables(config, committable);
        API.awaitTaskSuccess(API.submitCompaction(datasource, WEEK, "week"));
        TestDruid.awaitLoaded(datasource);
        proxy.addRule("/task/.*/status", request -> new Reply(404, ""))
                .addRule(SUBMIT, request -> new Reply(400, "A repeat"));

        publishCommittables(config, committable);

        assertThat(API.getSegments(datasource)).hasSize(1);
        assertContainsIdsOnce(datasource, 5);
    }

    @ParameterizedTest
    @EnumSource
    void testAppendDuringAndAfterCompaction(IngestionMode ingestionMode) throws Exception {
        DruidSinkConfig config = createConfig(ingestionMode);
        publishCommittables(config, createCommittable(config, 0, 5, NOON));
        DruidCommittable during = createCommittable(config, 5, 5, NOON);
        String compaction = API.submitCompaction(datasource, WEEK, "week");
        publishCommittables(config, during);
        API.awaitTaskSuccess(compaction);
        publishCommittables(config, createCommittable(config, 10, 5, NOON + DAY));

        TestDruid.awaitLoaded(datasource);
        assertContainsIdsOnce(datasource, 15);
        assertThat(API.getSegments(datasource).findValuesAsText("interval"))
                .allMatch(interval -> interval.startsWith("2024-03-04"));
    }

    @Test
    void testSegmentsAlignWithFinerExistingSegments() throws Exception {
        DruidSinkConfig daily = createConfig(IngestionMode.SEGMENTS);
        DruidCommittable writtenBefore = createCommittable(daily, 0, 3, NOON);
        DruidSinkConfig hourly =
                createConfig(IngestionMode.SEGMENTS, "segment-granularity", "hour");
        publishCommittables(hourly, createCommittable(hourly, 3, 2, NOON));
        DruidCommittable writtenAfter = createCommittable(daily, 5, 3, NOON);
        publishCommittables(daily, writtenBefore);
        publishCommittables(daily, writtenAfter);

        assertThat(writtenBefore.getResults()).hasSize(1);
        assertThat(writtenAfter.getResults()).hasSize(3);
        assertContainsIdsOnce(datasource, 8);
        API.awaitTaskSuccess(API.submitCompaction(datasource, WEEK, "day"));
        TestDruid.awaitLoaded(datasource);
        assertContainsIdsOnce(datasource, 8);
    }

    @Test
    void testLockTaskThatEndsBeforeAllocationIsReplaced() throws Exception {
        DruidSinkConfig config = createConfig(IngestionMode.SEGMENTS);
        DruidCommittable committable = createCommittable(config, 0, 5, NOON);
        proxy.addRule(
                "segmentAllocate",
                request -> {
                    if (!request.getText().contains(committable.getTaskId(0))) {
                        return request.forward();
                    }
                    API.post(
                            "/druid/indexer/v1/task/" + committable.getTaskId(0) + "/shutdown", "");
                    return new DruidProxy.Reply(200, "{\"result\":null}");
                });

        publishCommittables(config, committable);

        assertContainsIdsOnce(datasource, 5);
    }

    @Test
    void testTerminatedLockTaskCannotPublish() throws Exception {
        DruidSinkConfig config = createConfig(IngestionMode.SEGMENTS);
        DruidCommittable committable = createCommittable(config, 0, 5, NOON);
        proxy.addOneTimeRule(
                "segmentTransactionalAppend",
                request -> {
                    API.post(
                            "/druid/indexer/v1/task/" + committable.getTaskId(0) + "/shutdown", "");
                    return request.forward();
                });

        publishCommittables(config, committable);

        assertThat(API.getTasks(datasource).size()).isGreaterThan(1);
        assertContainsIdsOnce(datasource, 5);
    }

    @ParameterizedTest
    @EnumSource(names = {"STAGED", "SEGMENTS"})
    void testMissingFileErrorNamesSkipOption(IngestionMode ingestionMode) throws Exception {
        DruidSinkConfig config = createConfig(ingestionMode, "batchSize", "3");
        DruidCommittable committable = createCommittable(config, 0, 5, NOON);
        committable.getResults().get(1).getPayload().delete();

        assertThat(SqlRunner.getRootCauseMessage(() -> publishCommittables(config, committable)))
                .contains(
                        "does not exist", "'sink.skip-commits' = '" + committable.getGroup() + "'");

        publishCommittables(
                createConfig(ingestionMode, "sink.skip-commits", committable.getGroup()),
                committable);
        assertThat(API.getSegments(datasource)).isEmpty();
        assertThat(Path.of(committable.getResults().get(0).getPayload().requireFile().toUri()))
                .doesNotExist();
        assertThat(
                        Path.of(
                                DeepStorageLayout.getSegmentPath(committable.getResults().get(0), 0)
                                        .toUri()))
                .doesNotExist();
    }

    @Test
    void testRowCountMismatchFailsTheCommit() throws Exception {
        DruidSinkConfig config = createConfig(IngestionMode.STAGED);
        DruidCommittable committable = createCommittable(config, 0, 5, NOON);
        Path file = Path.of(committable.getResults().get(0).getPayload().requireFile().toUri());
        Files.write(file, Files.readAllLines(file).subList(0, 4));

        assertThat(SqlRunner.getRootCauseMessage(() -> publishCommittables(config, committable)))
                .contains("stored 4 rows, but 5 were sent");
    }

    @Test
    void testFailedTaskReportsServerErrorAndSucceedsOnRestore() throws Exception {
        DruidSinkConfig config = createConfig(IngestionMode.STAGED, "sink.max-retries", "0");
        DruidCommittable committable = createCommittable(config, 0, 5, NOON);
        Path file = Path.of(committable.getResults().get(0).getPayload().requireFile().toUri());
        String rows = Files.readString(file);
        Files.writeString(file, rows + "not JSON");

        assertThat(SqlRunner.getRootCauseMessage(() -> publishCommittables(config, committable)))
                .contains(committable.getTaskId(0), "parse exceptions");

        Files.writeString(file, rows);
        publishCommittables(config, committable);
        assertContainsIdsOnce(datasource, 5);
    }

    @Test
    void testRerunWithDifferentFingerprintFails() throws Exception {
        DruidSinkConfig config = createConfig(IngestionMode.INLINE, "batchSize", "3");
        CommittableAggregator aggregator = new CommittableAggregator(config);
        List<GenericRowData> rows = new ArrayList<>(SinkFixtures.createIdRows(0, 5, NOON));
        publishCommittables(
                config,
                aggregator
                        .aggregateRun(datasource, WriterFixtures.createResults(config, rows))
                        .get(0));
        Collections.reverse(rows);
        DruidCommittable rerun =
                aggregator
                        .aggregateRun(datasource, WriterFixtures.createResults(config, rows))
                        .get(0);

        assertThat(SqlRunner.getRootCauseMessage(() -> publishCommittables(config, rerun)))
                .contains("could duplicate them");
    }

    @ParameterizedTest
    @EnumSource(names = {"STAGED", "SEGMENTS"})
    void testOnlyExpiredOrphanFilesAreDeleted(IngestionMode ingestionMode) throws Exception {
        DruidSinkConfig config = createConfig(ingestionMode);
        Path old =
                Path.of(
                        createCommittable(config, 0, 1, NOON)
                                .getResults()
                                .get(0)
                                .getPayload()
                                .requireFile()
                                .toUri());
        Path recent =
                Path.of(
                        createCommittable(config, 0, 1, NOON)
                                .getResults()
                                .get(0)
                                .getPayload()
                                .requireFile()
                                .toUri());
        Path foreign = Files.writeString(old.resolveSibling(datasource + ".json"), "");
        for (Path file : List.of(old, foreign)) {
            Files.setLastModifiedTime(
                    file, FileTime.fromMillis(System.currentTimeMillis() - 8 * DAY));
        }

        publishCommittables(
                config,
                new CommittableAggregator(config)
                        .aggregateCheckpoint(
                                2,
                                WriterFixtures.createResults(
                                        config, SinkFixtures.createIdRows(0, 1, NOON)))
                        .get(0));

        assertThat(recent).exists();
        assertThat(foreign).exists();
        assertThat(old).doesNotExist();
    }

    @Test
    @Timeout(150)
    void testTaskThatDoesNotStartIsShutDownAndRetried() throws Exception {
        String lockOwner =
                """
                {"type": "noop", "id": "%1$s_lock", "dataSource": "%1$s", "runTime": 60000, "context": {"priority": 100}}
                """
                        .formatted(datasource);
        String lockOwnerId = API.submitTask(lockOwner);
        API.post(
                "/druid/indexer/v1/action",
                """
                {"task": %s, "action": {"type": "lockTryAcquire", "lockType": "EXCLUSIVE", "interval": "%s"}}
                """
                        .formatted(lockOwner, WEEK));
        DruidSinkConfig config =
                createConfig(
                        IngestionMode.INLINE,
                        "sink.task-start-timeout",
                        "1 s",
                        "sink.max-retries",
                        "1");
        DruidCommittable committable = createCommittable(config, 0, 5, NOON);

        assertThat(SqlRunner.getRootCauseMessage(() -> publishCommittables(config, committable)))
                .contains(
                        committable.getTaskId(1),
                        "did not start within 2 s",
                        "WAITING",
                        "'sink.task-start-timeout'");
        assertThat(API.getTasks(datasource))
                .filteredOn(task -> task.path("id").asText().startsWith("sluice_"))
                .map(task -> task.path("statusCode").asText())
                .containsExactly("FAILED", "FAILED");

        API.post("/druid/indexer/v1/task/" + lockOwnerId + "/shutdown", "");
        publishCommittables(createConfig(IngestionMode.INLINE), committable);
        assertContainsIdsOnce(datasource, 5);
    }

    /** A savepoint of release 0.1.0 has one such commit for each savepoint that the job took. */
    @ParameterizedTest
    @EnumSource
    void testRestoredCommitsWithEqualIdsAreEachPublishedOnce(IngestionMode ingestionMode)
            throws Exception {
        DruidSinkConfig config = createConfig(ingestionMode);
        CommittableAggregator aggregator = new CommittableAggregator(config);
        DruidCommittable first =
                aggregator
                        .aggregateRun(
                                datasource,
                                WriterFixtures.createResults(
                                        config, SinkFixtures.createIdRows(0, 3, NOON)))
                        .get(0);
        DruidCommittable second =
                aggregator
                        .aggregateRun(
                                datasource,
                                WriterFixtures.createResults(
                                        config, SinkFixtures.createIdRows(3, 3, NOON)))
                        .get(0);
        assertThat(second.getId()).isEqualTo(first.getId());

        publishCommittables(config, first, second);
        assertContainsIdsOnce(datasource, 6);

        proxy.addRule("/task/.*/status", _ -> new Reply(404, ""))
                .addRule(SUBMIT, _ -> new Reply(400, "A duplicate"));
        publishCommittables(config, first, second);
        assertContainsIdsOnce(datasource, 6);
    }

    private DruidSinkConfig createConfig(IngestionMode ingestionMode, String... extraOptions) {
        Map<String, String> options =
                TestDruid.createOptions(ingestionMode, datasource, extraOptions);
        options.put("url", proxy.getAddress());
        return SinkFixtures.createConfig(SinkFixtures.IDS, options, false);
    }

    private static DruidCommittable createCommittable(
            DruidSinkConfig config, long firstId, long count, long time) throws IOException {
        return new CommittableAggregator(config)
                .aggregateCheckpoint(
                        1,
                        WriterFixtures.createResults(
                                config, SinkFixtures.createIdRows(firstId, count, time)))
                .get(0);
    }

    /** Acts as a committer that has been restored from checkpoint 1. */
    private static void publishCommittables(
            DruidSinkConfig config, DruidCommittable... committables) throws IOException {
        DruidCommittableSerializer state = new DruidCommittableSerializer();
        DruidClient druid = config.getConnectionConfig().connect(config.getRetryPolicy(), () -> {});
        try (CommitExecutor executor =
                new CommitExecutor(
                        config,
                        SinkFixtures.createCommitConfig(config),
                        druid,
                        new CommitMetrics(new UnregisteredMetricsGroup()),
                        1)) {
            for (DruidCommittable committable : committables) {
                for (Future<CommitMarker> published :
                        executor.publishCommittables(
                                List.of(state.deserialize(1, state.serialize(committable))))) {
                    CommitExecutor.awaitResult(
                            executor.submitLoadWait(CommitExecutor.awaitResult(published)));
                }
            }
        }
    }
}
