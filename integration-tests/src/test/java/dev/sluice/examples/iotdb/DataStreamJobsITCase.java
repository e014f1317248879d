package dev.sluice.examples.iotdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.testing.SqlRunner;
import dev.sluice.it.SharedServers;
import java.util.stream.IntStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;

class DataStreamJobsITCase {

    @Test
    void testReadsWrittenRows() throws Exception {
        String nodeUrls = SharedServers.getIoTDB().getNodeUrls();
        StreamExecutionEnvironment env = SqlRunner.createEnvironment();
        WriteReadings.addPipeline(env, nodeUrls);
        env.execute();

        assertThat(ReadReadings.readTemperatures(env, nodeUrls).executeAndCollect(2_000))
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, 1_000)
                                .mapToObj(i -> "pump-" + i % 4 + " " + (20.0 + i % 10))
                                .toList());
        assertThat(ReadReadings.readSummaries(env, nodeUrls).executeAndCollect(10))
                .containsExactlyInAnyOrder("peak 29.0", "size 250");
    }
}
