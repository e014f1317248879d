package dev.sluice.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.servers.flink.FlinkClasspath;
import dev.sluice.servers.flink.LocalFlink;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * All the shaded jars together, through the SQL client of a real cluster of each major Flink
 * version.
 */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class ClusterITCase {
    private static final int ROW_COUNT = 1_000;

    @ParameterizedTest(name = "Flink {0}, from lib/: {1}")
    @CsvSource({FlinkClasspath.FLINK_1 + ", false", FlinkClasspath.FLINK_2 + ", true"})
    void testConnectorsWriteAndReadWithoutExposingPassword(String version, boolean fromLib)
            throws Exception {
        checkInstallation(version, fromLib);
    }

    @Tag("long")
    @ParameterizedTest(name = "Flink {0}, from lib/: {1}")
    @CsvSource({FlinkClasspath.FLINK_1 + ", true", FlinkClasspath.FLINK_2 + ", false"})
    void testConnectorsWithOtherInstallationMethod(String version, boolean fromLib)
            throws Exception {
        checkInstallation(version, fromLib);
    }

    private static void checkInstallation(String version, boolean fromLib) throws Exception {
        if (fromLib) {
            checkCluster(SharedClusters.get(version), new Path[0]);
        } else {
            try (LocalFlink flink = LocalFlink.start(version)) {
                checkCluster(flink, Artifacts.getShadedJars());
            }
        }
    }

    private static void checkCluster(LocalFlink flink, Path[] addedJars) throws Exception {
        // Other tests may have used the cluster, and caused warnings on purpose.
        int logOffset = flink.getTaskManager().readLog().length();
        List<String> earlierJobs = listJobs(flink);
        StringBuilder setUp =
                new StringBuilder(
                        "SET 'execution.runtime-mode' = 'batch';\nSET 'table.dml-sync' = 'true';\n");
        setUp.append("SET 'sql-client.execution.result-mode' = 'tableau';\n");
        for (Path jar : addedJars) {
            setUp.append("ADD JAR '").append(jar).append("';\n");
        }
        setUp.append(
                """
                CREATE TABLE numbers (id BIGINT) WITH ('connector' = 'datagen', 'number-of-rows' = '%d',
                  'fields.id.kind' = 'sequence', 'fields.id.start' = '0', 'fields.id.end' = '%d');
                """
                        .formatted(ROW_COUNT, ROW_COUNT - 1));
        for (ConnectorFixture fixture : ConnectorFixture.listAll()) {
            setUp.append(
                    fixture.formatDdl(
                            fixture.getName(),
                            FixtureServers.getOptions(
                                    fixture, FixtureServers.createDataset(fixture))));
        }
        String inserts =
                formatForEachConnector(
                        fixture ->
                                "INSERT INTO %s SELECT %s FROM numbers;"
                                        .formatted(fixture.getName(), fixture.getSqlValues()),
                        "\n");
        String query =
                formatForEachConnector(
                        fixture ->
                                "SELECT '%1$s has ' || CAST(COUNT(*) AS STRING) || ', ' || CAST(SUM(id) AS STRING) FROM %1$s WHERE id >= 10"
                                        .formatted(fixture.getName()),
                        " UNION ALL ");
        String writes = "STATEMENT SET BEGIN\n" + inserts + "\nEND;\n";

        String output =
                flink.runSqlScript(
                        setUp
                                + "EXPLAIN "
                                + writes
                                + "EXECUTE "
                                + writes
                                + "EXPLAIN "
                                + query
                                + ";\n"
                                + query
                                + ";\n");

        ConnectorFixture.listAll()
                .forEach(fixture ->
                        assertThat(output).contains(fixture.getName() + " has 990, 499455"));
        // The client echoes the script, up to the first EXPLAIN with its DDL.
        assertThat(output.substring(output.indexOf("== Abstract Syntax Tree ==")))
                .doesNotContain(ConnectorFixture.PASSWORD);
        assertThat(
                        flink.getJobManager().readLog()
                                + flink.getTaskManager().readLog()
                                + fetchRestResponses(flink, earlierJobs))
                .contains("Writer")
                .doesNotContain(ConnectorFixture.PASSWORD);
        assertThat(
                        flink.getTaskManager()
                                .readLog()
                                .substring(logOffset)
                                .lines()
                                .filter(line -> line.matches(".* (WARN|ERROR) dev\\.sluice.*")))
                .isEmpty();
    }

    private static List<String> listJobs(LocalFlink flink) {
        return flink.getRestClient().get("/jobs").findValuesAsText("id");
    }

    private static String fetchRestResponses(LocalFlink flink, List<String> excludedJobs) {
        StringBuilder responses = new StringBuilder();
        for (String job :
                listJobs(flink).stream().filter(id -> !excludedJobs.contains(id)).toList()) {
            for (String endpoint :
                    List.of(
                            "",
                            "/plan",
                            "/config",
                            "/exceptions",
                            "/jobmanager/config",
                            "/accumulators")) {
                responses.append(flink.getRestClient().get("/jobs/" + job + endpoint));
            }
        }
        return responses.toString();
    }

    private static String formatForEachConnector(
            Function<ConnectorFixture, String> formatter, String separator) {
        return ConnectorFixture.listAll().stream()
                .map(formatter)
                .collect(Collectors.joining(separator));
    }
}
