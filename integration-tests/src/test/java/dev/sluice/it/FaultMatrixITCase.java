package dev.sluice.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeout;

import dev.sluice.servers.FaultProxy;
import dev.sluice.servers.Polling;
import dev.sluice.servers.flink.FlinkClasspath;
import dev.sluice.servers.flink.LocalFlink;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Injects each fault into each connector's sink and source, which run from the shaded jars on a
 * standalone cluster. Every row must be written exactly once and read exactly once.
 */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class FaultMatrixITCase {
    private static final Map<String, String> INPUT_DATASETS = new HashMap<>();

    private final LocalFlink flink = SharedClusters.get(FlinkClasspath.FLINK_1);

    @TempDir Path directory;

    private ConnectorFixture fixture;
    private FaultProxy proxy;
    private String outputDataset;

    @AfterEach
    void stopProxy() throws IOException {
        proxy.close();
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource(ConnectorFixture.METHOD_SOURCE)
    void testDisconnectDuringRequestAndResponse(ConnectorFixture connector) throws Exception {
        prepareDatasets(connector);
        proxy.disconnectAfterRequestBytes(50_000);
        proxy.disconnectAfterResponseBytes(50_000);

        assertExactRowsWithoutRestart(submitJob(flink, 2));

        assertThat(proxy.getDisconnectCount()).isEqualTo(2);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource(ConnectorFixture.METHOD_SOURCE)
    void testTaskManagerCrash(ConnectorFixture connector) throws Exception {
        prepareDatasets(connector);
        String job = submitAndAwaitPartialRead(flink, 2);

        flink.crashTaskManager();

        assertExactRows(flink, job);
        assertThat(flink.getRestClient().getFailures(job)).contains("TaskManager");
    }

    @Tag("long")
    @ParameterizedTest(name = "{0}")
    @MethodSource(ConnectorFixture.METHOD_SOURCE)
    void testServerOutageAtStartup(ConnectorFixture connector) throws Exception {
        prepareDatasets(connector);
        proxy.rejectConnections();
        String job = submitJob(flink, 2);

        // A first connection times out after 10 s.
        Thread.sleep(5_000);
        proxy.recover();

        assertExactRowsWithoutRestart(job);
    }

    @Tag("long")
    @ParameterizedTest(name = "{0}")
    @MethodSource(ConnectorFixture.METHOD_SOURCE)
    void testServerOutageOfThirtySeconds(ConnectorFixture connector) throws Exception {
        prepareDatasets(connector);
        String job = submitAndAwaitPartialRead(flink, 2);

        proxy.rejectConnections();
        Thread.sleep(30_000);
        proxy.recover();

        assertExactRowsWithoutRestart(job);
    }

    @Tag("long")
    @ParameterizedTest(name = "{0}")
    @MethodSource(ConnectorFixture.METHOD_SOURCE)
    void testUnresponsiveServer(ConnectorFixture connector) throws Exception {
        prepareDatasets(connector);
        String job = submitAndAwaitPartialRead(flink, 2);

        proxy.suspendForwarding();
        Thread.sleep(15_000);
        proxy.recover();

        assertExactRowsWithoutRestart(job);
    }

    @Tag("long")
    @ParameterizedTest(name = "{0}")
    @MethodSource(ConnectorFixture.METHOD_SOURCE)
    void testCancellationWithUnresponsiveServer(ConnectorFixture connector) throws Exception {
        prepareDatasets(connector);
        String job = submitAndAwaitPartialRead(flink, 2);
        proxy.suspendForwarding();
        Thread.sleep(5_000);

        // Flink itself would abandon a fetch thread after 30 s, and a task after 180 s.
        assertTimeout(Duration.ofSeconds(20), () -> flink.getRestClient().cancel(job));

        assertThat(flink.getRestClient().getJobState(job)).isEqualTo("CANCELED");
    }

    @Tag("long")
    @ParameterizedTest(name = "{0}")
    @MethodSource(ConnectorFixture.METHOD_SOURCE)
    void testRestoreWithDifferentParallelism(ConnectorFixture connector) throws Exception {
        prepareDatasets(connector);
        String savepoint =
                flink.getRestClient()
                        .stopWithSavepoint(
                                submitAndAwaitPartialRead(flink, 2),
                                directory.resolve("savepoints"));

        assertExactRows(flink, submitJob(flink, 3, "-s", savepoint));
    }

    @Tag("long")
    @ParameterizedTest(name = "{0}")
    @MethodSource(ConnectorFixture.METHOD_SOURCE)
    void testRestoreOfFlink1SavepointOnFlink2(ConnectorFixture connector) throws Exception {
        prepareDatasets(connector);
        LocalFlink upgraded = SharedClusters.get(FlinkClasspath.FLINK_2);
        String savepoint =
                flink.getRestClient()
                        .stopWithSavepoint(
                                submitAndAwaitPartialRead(flink, 2),
                                directory.resolve("savepoints"));

        assertExactRows(upgraded, submitJob(upgraded, 1, "-s", savepoint));
    }

    private void prepareDatasets(ConnectorFixture connector) throws Exception {
        fixture = connector;
        proxy = new FaultProxy(FixtureServers.getOrStartServer(fixture).getPort());
        outputDataset = FixtureServers.createDataset(fixture);
        if (!INPUT_DATASETS.containsKey(fixture.getName())) {
            String dataset = FixtureServers.createDataset(fixture);
            FixtureServers.writeIds(fixture, dataset, WriteAndReadJob.ROW_COUNT);
            INPUT_DATASETS.put(fixture.getName(), dataset);
        }
    }

    private String submitJob(LocalFlink cluster, int parallelism, String... flags) {
        List<String> arguments = new ArrayList<>(List.of(flags));
        arguments.addAll(
                List.of(
                        "-p",
                        String.valueOf(parallelism),
                        "-Dexecution.checkpointing.dir="
                                + directory.resolve("checkpoints").toUri()));
        arguments.addAll(
                List.of(
                        "-c",
                        WriteAndReadJob.class.getName(),
                        Artifacts.getOrCreateJobJar(),
                        fixture.getClass().getName(),
                        proxy.getAddress()));
        arguments.addAll(
                List.of(
                        outputDataset,
                        INPUT_DATASETS.get(fixture.getName()),
                        directory.resolve("read").toString()));
        return cluster.submitJar(arguments.toArray(String[]::new));
    }

    private String submitAndAwaitPartialRead(LocalFlink cluster, int parallelism) {
        String job = submitJob(cluster, parallelism);
        while (Artifacts.readCommittedNumbers(directory.resolve("read")).isEmpty()) {
            cluster.getRestClient().awaitCheckpoints(job, 1);
        }
        assertThat(Artifacts.readCommittedNumbers(directory.resolve("read")).size())
                .as("rows read before the fault")
                .isLessThan(WriteAndReadJob.ROW_COUNT);
        return job;
    }

    private void assertExactRowsWithoutRestart(String job) throws Exception {
        assertExactRows(flink, job);
        assertThat(flink.getRestClient().getFailures(job)).isEmpty();
    }

    private void assertExactRows(LocalFlink cluster, String job) throws Exception {
        cluster.getRestClient().awaitSuccess(job);
        Artifacts.assertEachIdOnce(
                "read",
                Artifacts.readCommittedNumbers(directory.resolve("read")),
                WriteAndReadJob.ROW_COUNT);
        // A streaming job can finish before its committed rows are queryable.
        Polling.await("the written rows", Duration.ofMinutes(1))
                .until(() -> readStoredIds().size() >= WriteAndReadJob.ROW_COUNT);
        Artifacts.assertEachIdOnce("written", readStoredIds(), WriteAndReadJob.ROW_COUNT);
    }

    private List<Long> readStoredIds() {
        try {
            return FixtureServers.readIds(fixture, outputDataset);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
