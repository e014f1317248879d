package dev.sluice.it.iotdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.it.Artifacts;
import dev.sluice.servers.flink.FlinkClasspath;
import dev.sluice.servers.flink.LocalFlink;
import dev.sluice.servers.iotdb.LocalIoTDB;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Tag("long")
@Timeout(value = 20, unit = TimeUnit.MINUTES)
class LargeInputITCase {

    @Test
    void testWritesAndReadsFiftyMillionRowsWith512MebibyteHeap() throws Exception {
        try (LocalIoTDB server = LocalIoTDB.start();
                LocalFlink flink =
                        LocalFlink.start(FlinkClasspath.FLINK_1, Artifacts.getShadedJar("iotdb"))) {
            String output =
                    flink.runSqlScript(
                            """
                            SET 'execution.runtime-mode' = 'batch';
                            SET 'parallelism.default' = '4';
                            SET 'table.dml-sync' = 'true';
                            SET 'table.optimizer.source.aggregate-pushdown-enabled' = 'false';
                            SET 'sql-client.execution.result-mode' = 'tableau';
                            CREATE TABLE t (ts BIGINT, device STRING, a DOUBLE, b DOUBLE, c DOUBLE, d FLOAT, e FLOAT, f BIGINT, g BIGINT, h INT, i BOOLEAN, j STRING)
                            WITH ('connector' = 'iotdb', 'node-urls' = '%s', 'username' = 'root', 'password' = 'root',
                              'path' = 'root.large', 'device-column' = 'device', 'time-column' = 'ts');
                            CREATE TABLE steps (n BIGINT) WITH ('connector' = 'datagen', 'number-of-rows' = '500000', 'rows-per-second' = '1000000',
                              'fields.n.kind' = 'sequence', 'fields.n.start' = '0', 'fields.n.end' = '499999');
                            INSERT INTO t SELECT n, 'd' || CAST(k AS STRING), n, k, n + k, n, k, n * 100 + k, n, k, k < 50, 'state-' || CAST(k AS STRING)
                            FROM steps CROSS JOIN UNNEST(ARRAY[%s]) AS devices(k);
                            SELECT CAST(COUNT(*) AS STRING) || ' rows add up to ' || CAST(SUM(f) AS STRING) FROM t;
                            """
                                    .formatted(
                                            server.getNodeUrls(),
                                            IntStream.range(0, 100)
                                                    .mapToObj(String::valueOf)
                                                    .collect(Collectors.joining(", "))));

            assertThat(output).contains("50000000 rows add up to 1249999975000000");
        }
    }
}
