package dev.sluice.examples.druid;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.testing.SqlRunner;
import dev.sluice.it.SharedServers;
import java.util.stream.IntStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;

class EditJobsITCase {
    @Test
    void testReadsWrittenRows() throws Exception {
        String url = SharedServers.getDruid().getUrl();
        StreamExecutionEnvironment env = SqlRunner.createEnvironment();
        WriteEdits.addPipeline(env, url);
        env.execute();

        assertThat(ReadEdits.readPages(env, url).executeAndCollect(1_000))
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, 60).mapToObj(i -> "edit of page-" + i % 4).toList());
    }
}
