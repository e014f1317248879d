package dev.sluice.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.sluice.servers.flink.FlinkClasspath;
import dev.sluice.servers.flink.LocalFlink;
import dev.sluice.servers.flink.SqlSession;
import dev.sluice.servers.flink.SqlStatementException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The gateway session through which other tests observe rows and errors. */
class SqlSessionITCase {

    @ParameterizedTest(name = "Flink {0}")
    @ValueSource(strings = {FlinkClasspath.FLINK_1, FlinkClasspath.FLINK_2})
    void testReturnsRowsJobIdsAndRootCauses(String version, @TempDir Path directory) {
        LocalFlink flink = SharedClusters.get(version);
        try (SqlSession session = flink.openSqlSession(Map.of())) {
            assertThat(
                            session.queryRows(
                                    "SELECT k, SUM(v) FROM (VALUES ('a', 1), ('a', 2), ('b', CAST(NULL AS INT))) AS t(k, v) GROUP BY k"))
                    .containsExactlyInAnyOrder("a, 3", "b, null");
            assertThatExceptionOfType(SqlStatementException.class)
                    .isThrownBy(() -> session.execute("SELECT * FROM missing"))
                    .extracting(SqlStatementException::getRootCause)
                    .asString()
                    .endsWith("SqlValidatorException: Object 'missing' not found");

            session.execute(
                    "CREATE TABLE numbers (id INT) WITH ('connector' = 'datagen', 'rows-per-second' = '10');",
                    "CREATE TABLE discarded (id INT) WITH ('connector' = 'blackhole')");
            String job = session.submitJob("INSERT INTO discarded SELECT * FROM numbers");
            flink.getRestClient().awaitRunning(job);

            assertThat(flink.getRestClient().takeSavepoint(job, directory))
                    .contains(directory.toString());
            assertThat(flink.getRestClient().getJobState(job)).isEqualTo("RUNNING");
            flink.getRestClient().cancel(job);
        }
    }
}
