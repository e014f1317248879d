package dev.sluice.iotdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.common.testing.SqlRunner;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/** IoTDB 1.3, which is published as an image but not as Maven jars. */
@Tag("long")
class OlderServerITCase {
    private static final int PORT = 6667;

    @Test
    void testTreeModelWriteScanAggregateAndLookup() throws Exception {
        assumeTrue(DockerClientFactory.instance().isDockerAvailable(), "Docker is absent.");
        try (GenericContainer<?> server = new GenericContainer<>("apache/iotdb:1.3.3-standalone")) {
            server.withEnv("dn_rpc_address", "0.0.0.0")
                    .withExposedPorts(PORT)
                    .waitingFor(Wait.forLogMessage(".*Congratulations.*", 1))
                    .start();
            SqlRunner sql = SqlRunner.createBatch();
            sql.run(
                    """
                    CREATE TABLE t (ts BIGINT, device STRING, v DOUBLE, note STRING) WITH ('connector' = 'iotdb', 'node-urls' = '%s:%d',
                      'username' = 'root', 'password' = 'root', 'path' = 'root.old', 'device-column' = 'device', 'time-column' = 'ts')
                    """,
                    server.getHost(), server.getMappedPort(PORT));

            sql.run(
                    "INSERT INTO t VALUES (1, 'a b', 1.5, 'x'), (2, 'a b', 2.5, CAST(NULL AS STRING)), (3, 'a b', 4, 'y'), (1, 'c', 7, 'z')");

            assertThat(sql.collectRows("SELECT * FROM t WHERE v > 2 AND ts < 3"))
                    .containsExactlyInAnyOrder(
                            Row.of(2L, "a b", 2.5, null), Row.of(1L, "c", 7.0, "z"));
            assertThat(sql.collectRows("SELECT COUNT(*), SUM(v) FROM t"))
                    .containsExactly(Row.of(4L, 15.0));
            assertThat(
                            sql.collectRows(
                                    "SELECT r.v FROM (SELECT device, PROCTIME() AS p FROM t WHERE ts = 2) AS k JOIN t FOR SYSTEM_TIME AS OF k.p AS r ON r.device = k.device"))
                    .containsExactly(Row.of(4.0));
        }
    }
}
