package dev.sluice.examples.obhbase;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.testing.SqlRunner;
import dev.sluice.examples.runner.ExampleScripts;
import java.util.stream.IntStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;

class OrderJobsITCase {
    @Test
    void testReadsWrittenRows() throws Exception {
        String address = ExampleScripts.SERVERS.getOrStartServer(2885);
        StreamExecutionEnvironment env = SqlRunner.createEnvironment();

        OrderJobs.writeOrders(env, address);
        env.execute();

        assertThat(OrderJobs.readTotals(env, address).executeAndCollect(100))
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.rangeClosed(1, 50).mapToObj(i -> 3.0 * i).toList());
    }
}
