package dev.sluice.it.upgrade;

import static dev.sluice.it.upgrade.TestData.ROWS_AFTER_SAVEPOINT;
import static dev.sluice.it.upgrade.TestData.ROWS_BEFORE_SAVEPOINT;
import static dev.sluice.it.upgrade.TestData.SCAN_SPLIT_ROW_COUNT;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.it.SharedClusters;
import dev.sluice.it.upgrade.TableOptions.ScanSource;
import dev.sluice.it.upgrade.TestData.InputRow;
import dev.sluice.servers.flink.FlinkRestClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Restores the savepoints and compiled plans of each release with the current shaded jars. The jobs
 * run concurrently, and each test checks the result of one.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class UpgradeITCase {
    private static final int SUBMISSION_THREAD_COUNT = 3;
    private static final Duration POLL_INTERVAL = Duration.ofSeconds(1);

    /** Slow fixtures, whose job and API this class covers on the other Flink version. */
    private static final Set<String> REMAINING_FIXTURE_NAMES =
            Set.of(
                    "scan-sql-1.20.3",
                    "scan-plan-2.3.0",
                    "scan-datastream-1.20.3",
                    "insert-datastream-1.20.3-to-2.3.0");

    @AutoClose private WorkDirectory workDirectory;
    @AutoClose private TestDatabases databases;
    private final Map<Fixture, Future<String>> jobIds = new HashMap<>();
    private List<String> continuousOutput;

    @BeforeAll
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    void runRestoredJobs() throws Exception {
        workDirectory = new WorkDirectory();
        databases = new TestDatabases(SharedClusters.get(Fixture.FLINK_1));
        databases.writeInput(
                Stream.concat(ROWS_BEFORE_SAVEPOINT.stream(), ROWS_AFTER_SAVEPOINT.stream())
                        .toList());
        List<Fixture> continuousFixtures = listContinuousFixtures().toList();
        restoreJobs(continuousFixtures);
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            try {
                awaitContinuousOutput(continuousFixtures);
            } finally {
                for (Fixture fixture : continuousFixtures) {
                    Future<String> jobId = jobIds.get(fixture);
                    jobIds.put(fixture, executor.submit(() -> stopJob(fixture, jobId.get())));
                }
            }
        }
        continuousOutput = databases.readContinuousOutput();
        // Last, since a commit of segments fails if other jobs starve Druid of CPU.
        restoreJobs(listScanFixtures().toList());
    }

    /** Selects the fixtures of this class; {@link RemainingUpgradeITCase} restores the others. */
    boolean isSelected(Fixture fixture) {
        return !REMAINING_FIXTURE_NAMES.contains(
                fixture.getResourceDirectory().getFileName().toString());
    }

    /** A fresh start would write the rows from before the savepoint, and sums for device 3. */
    @ParameterizedTest(name = "{0}")
    @MethodSource("listContinuousFixtures")
    void testContinuousJobWritesOnlyChangesAfterSavepoint(Fixture fixture) throws Exception {
        getRestClient(fixture).awaitSuccess(jobIds.get(fixture).get());

        assertThat(continuousOutput)
                .filteredOn(row -> row.startsWith(fixture.getId() + "."))
                .containsExactlyInAnyOrderElementsOf(getExpectedOutput(fixture));
    }

    /**
     * Lost source state would duplicate rows, and a lost commit would drop some. A fresh start
     * would store no row with the number of the run that took the savepoint.
     */
    @ParameterizedTest(name = "{0}")
    @MethodSource("listScanFixtures")
    void testScanJobPublishesPendingCommitsAndResumesInMidSplit(Fixture fixture) throws Exception {
        getRestClient(fixture).awaitSuccess(jobIds.get(fixture).get());

        for (ScanSource source : ScanSource.ALL) {
            List<JsonNode> rows =
                    databases.readDruidRows(fixture.getId() + "_" + source.ingestionMode()).stream()
                            .filter(row -> row.path("source_name").asText().equals(source.name()))
                            .toList();
            assertThat(rows.stream().map(UpgradeITCase::toInputRow))
                    .as(
                            "rows from %s in the %s ingestion mode",
                            source.name(), source.ingestionMode())
                    .containsExactlyInAnyOrderElementsOf(TestData.getExpectedScanRows(source));
            assertThat(countPendingRowsBySplit(rows).values())
                    .as("rows that each reader of %s emitted before the savepoint", source.name())
                    .hasSize(JobSubmitter.PARALLELISM)
                    .allMatch(rowCount -> rowCount < SCAN_SPLIT_ROW_COUNT);
        }
    }

    private void restoreJobs(List<Fixture> fixtures) {
        try (ExecutorService executor = Executors.newFixedThreadPool(SUBMISSION_THREAD_COUNT)) {
            for (Fixture fixture : fixtures) {
                jobIds.put(fixture, executor.submit(() -> restoreJob(fixture)));
            }
        }
    }

    private String restoreJob(Fixture fixture) throws IOException {
        WorkDirectory.copyFiles(fixture.getResourceDirectory(), fixture.getWorkDirectory());
        JobSubmitter submitter =
                new JobSubmitter(
                        fixture,
                        SharedClusters.get(fixture.restoreFlinkVersion()),
                        databases.getOptions());
        Map<String, String> settings = new HashMap<>(submitter.getCheckpointDirectorySetting());
        settings.put(
                "execution.state-recovery.path",
                "file://" + fixture.getWorkDirectory().resolve("savepoint"));
        settings.put("execution.state-recovery.ignore-unclaimed-state", "false");
        // A scan needs a checkpoint to finish. Each one of a continuous job would flush IoTDB.
        String interval = fixture.job() == Fixture.Job.SCAN ? "2 s" : "1 h";
        settings.put("execution.checkpointing.interval", interval);
        settings.put("execution.checkpointing.min-pause", interval);
        return submitter.submitJob(settings);
    }

    /** Returns at the timeout too, so that each test reports the rows that its job lacks. */
    private void awaitContinuousOutput(List<Fixture> fixtures) throws Exception {
        Instant deadline = Instant.now().plus(TestDatabases.TIMEOUT);
        List<Fixture> pendingFixtures = fixtures;
        while (!pendingFixtures.isEmpty() && Instant.now().isBefore(deadline)) {
            Thread.sleep(POLL_INTERVAL);
            List<String> output = databases.readContinuousOutput();
            pendingFixtures =
                    pendingFixtures.stream()
                            .filter(fixture -> !output.containsAll(getExpectedOutput(fixture)))
                            .filter(fixture -> !hasFailed(fixture))
                            .toList();
        }
    }

    private boolean hasFailed(Fixture fixture) {
        Future<String> jobId = jobIds.get(fixture);
        return jobId.state() == Future.State.FAILED
                || getRestClient(fixture).getJobState(jobId.resultNow()).equals("FAILED");
    }

    /** The savepoint flushes the sinks, and serializes the restored state with the current jars. */
    private static String stopJob(Fixture fixture, String jobId) {
        getRestClient(fixture).awaitRunning(jobId);
        getRestClient(fixture).stopWithSavepoint(jobId, fixture.getWorkDirectory());
        return jobId;
    }

    private static List<String> getExpectedOutput(Fixture fixture) {
        return TestData.getContinuousOutput(fixture, ROWS_BEFORE_SAVEPOINT, ROWS_AFTER_SAVEPOINT);
    }

    private static InputRow toInputRow(JsonNode row) {
        return new InputRow(
                row.path("source_time").asLong(),
                row.path("device").asText(),
                row.path("__time").asLong());
    }

    private static Map<Long, Long> countPendingRowsBySplit(List<JsonNode> rows) {
        return rows.stream()
                .filter(row -> row.path("run_number").asLong() == ScanThrottle.SAVEPOINT_RUN)
                .map(row -> toInputRow(row).value() / SCAN_SPLIT_ROW_COUNT)
                .collect(groupingBy(splitIndex -> splitIndex, counting()));
    }

    private static FlinkRestClient getRestClient(Fixture fixture) {
        return SharedClusters.get(fixture.restoreFlinkVersion()).getRestClient();
    }

    Stream<Fixture> listScanFixtures() throws IOException {
        return listFixtures().filter(fixture -> fixture.job() == Fixture.Job.SCAN);
    }

    Stream<Fixture> listContinuousFixtures() throws IOException {
        return listFixtures().filter(fixture -> fixture.job() != Fixture.Job.SCAN);
    }

    private Stream<Fixture> listFixtures() throws IOException {
        try (Stream<Path> entries = Files.list(Fixture.RESOURCE_ROOT)) {
            List<Path> releases = entries.filter(Files::isDirectory).sorted().toList();
            return releases.stream()
                    .flatMap(release -> Fixture.listAll(release.getFileName().toString()).stream())
                    .filter(this::isSelected);
        }
    }
}
