package dev.sluice.it;

import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Writes ids to one dataset while it reads another into files. Both are rate-limited. */
public final class WriteAndReadJob {
    static final int ROW_COUNT = 40_000;
    private static final int ROWS_PER_SECOND = 2_000;

    private WriteAndReadJob() {}

    /**
     * Arguments: the fixture class, the server address, the output dataset, the input dataset and
     * the output directory.
     */
    public static void main(String[] args) throws Exception {
        ConnectorFixture fixture =
                (ConnectorFixture) Class.forName(args[0]).getConstructor().newInstance();
        StreamExecutionEnvironment env = TestJobs.createCheckpointedEnvironment();
        TestJobs.limitRate(
                        env.fromSequence(0, ROW_COUNT - 1).uid("numbers"),
                        ROWS_PER_SECOND,
                        "slow-write")
                .sinkTo(fixture.createSink(fixture.getOptions(args[1], args[2])))
                .uid("sink");
        DataStream<Long> stored =
                env.fromSource(
                                fixture.createSource(fixture.getOptions(args[1], args[3])),
                                WatermarkStrategy.noWatermarks(),
                                "stored")
                        .uid("source");
        TestJobs.writeFiles(TestJobs.limitRate(stored, ROWS_PER_SECOND, "slow-read"), args[4]);
        env.execute("Write and read");
    }
}
