package dev.sluice.it.iotdb;

import dev.sluice.iotdb.IoTDBSource;
import dev.sluice.it.TestJobs;
import dev.sluice.servers.iotdb.LocalIoTDB;
import java.time.Duration;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Reads a table continuously and writes its ids to files. Arguments: node-urls, the path and the
 * output directory.
 */
public final class ContinuousReadJob {

    private ContinuousReadJob() {}

    public static void main(String[] args) throws Exception {
        IoTDBSource<Long> source =
                IoTDBSource.builder()
                        .nodeUrls(args[0])
                        .username(LocalIoTDB.USERNAME)
                        .password(LocalIoTDB.PASSWORD)
                        .path(args[1])
                        .column("device", String.class)
                        .column("id", Long.class)
                        .deviceColumn("device")
                        // Rows that a server crash lost are rewritten after newer ones.
                        .continuous(Duration.ofMinutes(10))
                        .build(row -> row.get("id", Long.class), Types.LONG);
        StreamExecutionEnvironment env = TestJobs.createCheckpointedEnvironment();
        TestJobs.writeFiles(
                env.fromSource(source, WatermarkStrategy.noWatermarks(), "readings").uid("source"),
                args[2]);
        env.execute("Continuous read");
    }
}
