package dev.sluice.it.iotdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.testing.SqlRunner;
import dev.sluice.it.Artifacts;
import dev.sluice.it.TestJobs;
import dev.sluice.servers.Polling;
import dev.sluice.servers.flink.FlinkClasspath;
import dev.sluice.servers.flink.LocalFlink;
import dev.sluice.servers.iotdb.LocalIoTDB;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class ContinuousFaultsITCase {
    private static final int ROW_COUNT = 60_000;
    private static final String PATH = "root.continuous_faults";

    @Test
    void testContinuousReadIsExactlyOnceAcrossCrashesAndFlinkUpgrade(@TempDir Path directory)
            throws Exception {
        Path outputDirectory = directory.resolve("out");
        try (LocalIoTDB server = LocalIoTDB.start();
                LocalFlink flink =
                        LocalFlink.start(FlinkClasspath.FLINK_1, Artifacts.getShadedJar("iotdb"));
                LocalFlink upgraded =
                        LocalFlink.start(FlinkClasspath.FLINK_2, Artifacts.getShadedJar("iotdb"))) {
            String readerJobId = submitContinuousRead(flink, server, outputDirectory, "-p", "2");
            StreamExecutionEnvironment env =
                    SqlRunner.createEnvironment("parallelism.default", "1")
                            .enableCheckpointing(3_000);
            Map<String, String> options =
                    new HashMap<>(new IoTDBFixture().getOptions(server.getNodeUrls(), ""));
            options.putAll(
                    Map.of(
                            "username",
                            LocalIoTDB.USERNAME,
                            "password",
                            LocalIoTDB.PASSWORD,
                            "path",
                            PATH));
            TestJobs.limitRate(env.fromSequence(0, ROW_COUNT - 1), 800, "rate-limit")
                    .sinkTo(new IoTDBFixture().createSink(options));
            CompletableFuture<JobExecutionResult> writer =
                    env.executeAsync().getJobExecutionResult();

            awaitMoreRows(outputDirectory);
            flink.crashTaskManager();
            awaitMoreRows(outputDirectory);
            server.kill(0);
            server.restart(0);
            awaitMoreRows(outputDirectory);
            String savepoint =
                    flink.getRestClient()
                            .stopWithSavepoint(readerJobId, directory.resolve("savepoint"));
            assertThat(writer).as("the writer, before the last restore").isNotDone();
            readerJobId =
                    submitContinuousRead(
                            upgraded, server, outputDirectory, "-p", "3", "-s", savepoint);
            writer.get();

            Polling.await("every row", Duration.ofMinutes(2))
                    .until(() ->
                            Artifacts.readCommittedNumbers(outputDirectory).size() >= ROW_COUNT);
            upgraded.getRestClient().awaitCheckpoints(readerJobId, 3);
            Artifacts.assertEachIdOnce(
                    "read", Artifacts.readCommittedNumbers(outputDirectory), ROW_COUNT);
        }
    }

    private static String submitContinuousRead(
            LocalFlink flink, LocalIoTDB server, Path outputDirectory, String... flags) {
        List<String> arguments = new ArrayList<>(List.of(flags));
        arguments.addAll(
                List.of(
                        "-c",
                        ContinuousReadJob.class.getName(),
                        Artifacts.getOrCreateJobJar(),
                        server.getNodeUrls(),
                        PATH,
                        outputDirectory.toString()));
        return flink.submitJar(arguments.toArray(String[]::new));
    }

    private static void awaitMoreRows(Path outputDirectory) {
        int initialRowCount = Artifacts.readCommittedNumbers(outputDirectory).size();
        Polling.await("more rows", Duration.ofMinutes(2))
                .until(() ->
                        Artifacts.readCommittedNumbers(outputDirectory).size() > initialRowCount);
    }
}
