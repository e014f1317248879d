package dev.sluice.druid;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.testing.SqlRunner;
import dev.sluice.servers.druid.LocalDruid;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The newest version that segment mode supports. It has no Router, so each URL is set. */
@Tag("long")
class Druid37ITCase {
    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void testAllIngestionModesProduceEqualResults() throws Exception {
        try (LocalDruid druid = LocalDruid.start37()) {
            Map<String, String> modeOptions =
                    Map.of(
                            "by_inline", "'sink.buffer-flush.max-rows'='25'",
                            "by_staging", "'sink.staging-path'='" + druid.getStagingPath() + "'",
                            "by_segment",
                                    "'sink.deep-storage-path'='"
                                            + druid.getDeepStoragePath()
                                            + "'");
            SqlRunner sql = SqlSourceITCase.createSession();
            for (Map.Entry<String, String> entry : modeOptions.entrySet()) {
                sql.run(
                        "CREATE TABLE %s (%s) WITH ('connector'='druid', 'url'='%s', 'broker-url'='%s',"
                                + " 'datasource'='${table_name}', 'time-column'='ts', %s)",
                        entry.getKey(),
                        SqlSourceITCase.COLUMNS,
                        druid.getUrl(),
                        druid.getAddress(LocalDruid.Node.BROKER),
                        entry.getValue());
                // Two commits, so that the second appends to the segments of the first.
                for (int half = 0; half < 2; half++) {
                    sql.run(
                            "INSERT INTO %s SELECT * FROM expected WHERE MOD(id, 2) = %d",
                            entry.getKey(), half);
                }
                for (boolean direct : List.of(true, false)) {
                    assertThat(
                                    sql.collectRows(
                                            "SELECT * FROM %s /*+ OPTIONS('scan.from-historicals'='%s') */",
                                            entry.getKey(), direct))
                            .containsExactlyInAnyOrderElementsOf(
                                    sql.collectRows("SELECT * FROM expected"));
                }
            }

            QueryResultAssertions.assertEqualResults(
                    druid.createClient(), "by_staging", "by_segment");
        }
    }
}
