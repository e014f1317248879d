package dev.sluice.it.druid;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.servers.flink.FlinkClasspath;
import dev.sluice.servers.flink.LocalFlink;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Inputs many times the size of the TaskManager's heap. */
@Tag("long")
@Timeout(value = 20, unit = TimeUnit.MINUTES)
class DruidMemoryITCase {
    private static final Duration TIMEOUT = Duration.ofMinutes(15);
    private static final String COLUMNS = "ts BIGINT, n INT, usr STRING, page STRING";

    @ParameterizedTest
    @CsvSource({
        "staged_streaming, staged, streaming, true, exactly-once",
        "staged_batch, staged, batch, false, exactly-once",
        "inline_directory, inline, streaming, true, exactly-once",
        "inline_at_least_once, inline, batch, false, at-least-once"
    })
    void testWritesTenMillionRowsWith512MebibyteHeap(
            String name,
            String ingestionMode,
            String mode,
            boolean checkpointing,
            String guarantee) {
        try (LocalFlink flink =
                LocalFlink.start(FlinkClasspath.FLINK_1, DruidClusterTestUtils.JAR)) {
            String settings = "SET 'execution.runtime-mode' = '" + mode + "';\n";
            if (checkpointing) {
                settings += "SET 'execution.checkpointing.interval' = '10 s';\n";
                settings +=
                        "SET 'execution.checkpointing.dir' = '"
                                + flink.resolvePath("checkpoints").toUri()
                                + "';\n";
            }
            String options =
                    DruidClusterTestUtils.OPTIONS_BY_INGESTION_MODE.get(ingestionMode)
                            + ", 'sink.delivery-guarantee'='"
                            + guarantee
                            + "'";
            String job = flink.submitSql(settings + formatInsertScript(name, options, 10_000_000));

            flink.getRestClient().awaitSuccess(job, TIMEOUT);
            assertThat(flink.getRestClient().getFailures(job)).isEmpty();
        }

        assertThat(DruidClusterTestUtils.DRUID.createClient().countRows(name))
                .isEqualTo(10_000_000);
    }

    @Test
    void testInlineRowsWithoutPendingDirectoryFailBeforeOutOfMemory() {
        try (LocalFlink flink =
                LocalFlink.start(FlinkClasspath.FLINK_1, DruidClusterTestUtils.JAR)) {
            String job =
                    flink.submitSql(
                            "SET 'execution.runtime-mode' = 'batch';\n"
                                    + formatInsertScript("rejected", "", 10_000_000));

            assertThat(flink.getRestClient().awaitTermination(job, TIMEOUT)).isEqualTo("FAILED");
            assertThat(flink.getRestClient().getFailures(job))
                    .contains("'sink.inline.max-pending-size'")
                    .doesNotContain("OutOfMemoryError");
        }

        assertThat(DruidClusterTestUtils.DRUID.createClient().getTasks("rejected")).isEmpty();
    }

    @Test
    void testWritesAndReadsFiftyMillionRowsWithOneGibibyteHeap() {
        try (LocalFlink flink =
                new LocalFlink(
                        FlinkClasspath.FLINK_1,
                        1_024,
                        Map.of(),
                        List.of(DruidClusterTestUtils.JAR))) {
            String output =
                    flink.runSqlScript(
                            """
                            SET 'execution.runtime-mode' = 'batch';
                            SET 'table.dml-sync' = 'true';
                            SET 'sql-client.execution.result-mode' = 'tableau';
                            %s
                            SELECT CONCAT('read=', CAST(COUNT(NULLIF(usr, page)) AS STRING)), MAX(ts), MAX(n) FROM big;
                            """
                                    .formatted(
                                            formatInsertScript(
                                                    "big",
                                                    DruidClusterTestUtils.OPTIONS_BY_INGESTION_MODE
                                                            .get("segments"),
                                                    50_000_000)));

            assertThat(output).contains("read=50000000");
        }
    }

    private static String formatInsertScript(String name, String options, long rowCount) {
        return """
        SET 'parallelism.default' = '2';
        CREATE TABLE numbers (n INT) WITH ('connector'='datagen', 'number-of-rows'='%d',
          'rows-per-second'='1000000000', 'fields.n.min'='0', 'fields.n.max'='86399999');
        %s
        INSERT INTO %s SELECT n, n, 'user-' || CAST(MOD(n, 1000) AS STRING), '/a/page/whose/path/is/as/long/as/those/of/real/sites'
        FROM numbers;
        """
                .formatted(rowCount, DruidClusterTestUtils.formatDdl(name, COLUMNS, options), name);
    }
}
