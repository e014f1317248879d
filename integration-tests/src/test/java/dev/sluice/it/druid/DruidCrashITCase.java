package dev.sluice.it.druid;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.servers.Polling;
import dev.sluice.servers.druid.LocalDruid;
import dev.sluice.servers.flink.FlinkClasspath;
import dev.sluice.servers.flink.LocalFlink;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * One job writes in all three ingestion modes while its TaskManager and Druid's servers are killed
 * in turn.
 */
@Tag("long")
class DruidCrashITCase {
    private static final int ROW_COUNT = 150_000;
    private static final Duration TIMEOUT = Duration.ofMinutes(10);

    private final LocalDruid druid = DruidClusterTestUtils.DRUID;

    @Test
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    void testEachRowIsStoredExactlyOnce() {
        try (LocalFlink flink =
                LocalFlink.start(FlinkClasspath.FLINK_1, DruidClusterTestUtils.JAR)) {
            String job =
                    flink.submitSql(
                            """
                            SET 'parallelism.default' = '2';
                            SET 'execution.checkpointing.interval' = '2 s';
                            SET 'execution.checkpointing.dir' = '%s';
                            CREATE TABLE numbers (i BIGINT) WITH ('connector'='datagen', 'number-of-rows'='%d',
                              'rows-per-second'='1000', 'fields.i.kind'='sequence', 'fields.i.start'='1', 'fields.i.end'='%2$d');
                            """
                                            .formatted(
                                                    flink.resolvePath("checkpoints").toUri(),
                                                    ROW_COUNT)
                                    + DruidClusterTestUtils.formatInsertPerIngestionMode(
                                            "crash",
                                            "ts BIGINT, i BIGINT",
                                            "SELECT i, i FROM numbers"));

            awaitInFlightCommit(flink, job);
            flink.crashTaskManager();
            for (LocalDruid.Node node :
                    List.of(LocalDruid.Node.INDEXER, LocalDruid.Node.COORDINATOR)) {
                awaitInFlightCommit(flink, job);
                druid.kill(node);
                druid.restart(node);
            }
            flink.getRestClient().awaitSuccess(job, TIMEOUT);
        }

        for (String ingestionMode : DruidClusterTestUtils.OPTIONS_BY_INGESTION_MODE.keySet()) {
            assertThat(
                            druid.createClient()
                                    .querySql(
                                            "SELECT SUM(n), COUNT(*) FROM (SELECT i, COUNT(*) AS n FROM crash_"
                                                    + ingestionMode
                                                    + " GROUP BY i)"))
                    .hasToString("[[" + ROW_COUNT + "," + ROW_COUNT + "]]");
        }
    }

    private void awaitInFlightCommit(LocalFlink flink, String job) {
        flink.getRestClient().awaitCheckpoints(job, 2);
        Polling.await("an index task", TIMEOUT)
                .until(() ->
                        !druid.createClient()
                                .get("/druid/indexer/v1/tasks?state=running&type=index_parallel")
                                .isEmpty());
    }
}
