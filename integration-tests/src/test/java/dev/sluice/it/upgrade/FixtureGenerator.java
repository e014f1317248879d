package dev.sluice.it.upgrade;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.it.upgrade.TableOptions.ScanSource;
import dev.sluice.servers.Polling;
import dev.sluice.servers.flink.LocalFlink;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Creates a release's missing fixtures in {@code src/test/resources/upgrade}, with that release's
 * shaded jars. Its name matches no test pattern, so it runs only on request:
 *
 * <pre>
 * mvn package -Dquick -pl integration-tests -am -Dtest=FixtureGenerator \
 *     -Dupgrade.release=0.1.0 -Dupgrade.jars=/absolute/directory/of/the/jars
 * </pre>
 */
class FixtureGenerator {

    @Test
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void generateFixtures() throws Exception {
        List<Path> jars = findShadedJars(Path.of(getRequiredProperty("upgrade.jars")));
        List<Fixture> fixtures = Fixture.listAll(getRequiredProperty("upgrade.release"));
        try (WorkDirectory _ = new WorkDirectory();
                LocalFlink flink1 = startCluster(Fixture.FLINK_1, jars);
                LocalFlink flink2 = startCluster(Fixture.FLINK_2, jars);
                TestDatabases databases = new TestDatabases(flink1)) {
            databases.writeInput(TestData.ROWS_BEFORE_SAVEPOINT);
            for (Fixture fixture : fixtures) {
                if (!Files.exists(fixture.getResourceDirectory())) {
                    boolean isFlink1 = fixture.savepointFlinkVersion().equals(Fixture.FLINK_1);
                    generateFixture(fixture, isFlink1 ? flink1 : flink2, databases);
                }
            }
        }
    }

    private static void generateFixture(Fixture fixture, LocalFlink flink, TestDatabases databases)
            throws IOException {
        Path workDirectory = fixture.getWorkDirectory();
        Path markerDirectory =
                Files.createDirectories(workDirectory.resolve(ScanThrottle.MARKER_DIRECTORY));
        JobSubmitter submitter = new JobSubmitter(fixture, flink, databases.getOptions());
        if (fixture.api() == Fixture.Api.PLAN) {
            submitter.compilePlan();
        }
        String job = submitter.submitJob(getJobSettings(submitter));
        Polling.await("the input position for the savepoint of " + fixture, TestDatabases.TIMEOUT)
                .until(() -> {
                    flink.getRestClient().awaitRunning(job);
                    return fixture.job() == Fixture.Job.SCAN
                            ? areAllReadersThrottled(markerDirectory)
                            : hasWrittenAllRows(fixture, databases);
                });
        // Unlike stop-with-savepoint, this commits nothing, so the Druid commits stay pending.
        String savepoint = flink.getRestClient().takeSavepoint(job, workDirectory);
        flink.getRestClient().cancel(job);

        Path target = fixture.getResourceDirectory();
        WorkDirectory.copyFiles(Path.of(URI.create(savepoint)), target.resolve("savepoint"));
        for (String name : List.of("druid", "checkpoints/druid-pending")) {
            if (Files.exists(workDirectory.resolve(name))) {
                WorkDirectory.copyFiles(workDirectory.resolve(name), target.resolve(name));
            }
        }
        if (fixture.api() == Fixture.Api.PLAN) {
            Files.copy(
                    workDirectory.resolve(JobSubmitter.PLAN_FILE),
                    target.resolve(JobSubmitter.PLAN_FILE));
        }
    }

    private static Map<String, String> getJobSettings(JobSubmitter submitter) {
        Map<String, String> settings = new HashMap<>();
        // Checkpointing is on, but the first checkpoint comes no earlier than the minimum pause.
        settings.put("execution.checkpointing.interval", "1 h");
        settings.put("execution.checkpointing.min-pause", "1 h");
        settings.put("execution.checkpointing.data-inline-threshold", "1 mb");
        // Plain SQL jobs cover the other form of a pending inline commit: rows in the savepoint.
        if (submitter.fixture().api() != Fixture.Api.SQL) {
            settings.putAll(submitter.getCheckpointDirectorySetting());
        }
        return settings;
    }

    private static boolean areAllReadersThrottled(Path markerDirectory) {
        return requireNonNull(markerDirectory.toFile().list()).length
                == ScanSource.ALL.size() * JobSubmitter.PARALLELISM;
    }

    private static boolean hasWrittenAllRows(Fixture fixture, TestDatabases databases) {
        return databases
                .readContinuousOutput()
                .containsAll(
                        TestData.getContinuousOutput(
                                fixture, List.of(), TestData.ROWS_BEFORE_SAVEPOINT));
    }

    private static LocalFlink startCluster(String version, List<Path> jars) {
        return new LocalFlink(version, 1_024, Map.of(), jars);
    }

    private static List<Path> findShadedJars(Path directory) throws IOException {
        List<Path> jars =
                WorkDirectory.listFiles(directory).stream()
                        .filter(file ->
                                file.getFileName()
                                        .toString()
                                        .matches("flink-sql-connector-.*(?<!-ob3)\\.jar"))
                        .toList();
        assertThat(jars).as("flink-sql-connector-*.jar files under %s", directory).hasSize(3);
        return jars;
    }

    private static String getRequiredProperty(String name) {
        return requireNonNull(System.getProperty(name), "Set the system property " + name + ".");
    }
}
