package dev.sluice.it;

import java.util.concurrent.locks.LockSupport;
import org.apache.flink.api.common.serialization.SimpleStringEncoder;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.filesystem.bucketassigners.BasePathBucketAssigner;
import org.apache.flink.streaming.api.functions.sink.filesystem.rollingpolicies.OnCheckpointRollingPolicy;

/** Utilities for the DataStream test jobs, which run unchanged on Flink 1.20 and 2.x. */
public final class TestJobs {
    private static final long DELAY_NANOS = 10_000_000;

    private TestJobs() {}

    public static StreamExecutionEnvironment createCheckpointedEnvironment() {
        return StreamExecutionEnvironment.getExecutionEnvironment()
                .enableCheckpointing(1_000)
                .setMaxParallelism(8);
    }

    /** Limits each subtask to approximately {@code rowsPerSecond}. */
    public static DataStream<Long> limitRate(
            DataStream<Long> numbers, int rowsPerSecond, String uid) {
        int[] rowCount = {0};
        return numbers.map(
                        number -> {
                            if (++rowCount[0] % (rowsPerSecond / 100) == 0) {
                                LockSupport.parkNanos(DELAY_NANOS);
                            }
                            return number;
                        },
                        Types.LONG)
                .uid(uid);
    }

    /** Adds a transactional sink, whose output reveals any row that a source duplicated. */
    public static void writeFiles(DataStream<Long> numbers, String directory) {
        numbers.sinkTo(
                        FileSink.forRowFormat(new Path(directory), new SimpleStringEncoder<Long>())
                                .withBucketAssigner(new BasePathBucketAssigner<>())
                                .withRollingPolicy(OnCheckpointRollingPolicy.build())
                                .build())
                .uid("files");
    }
}
