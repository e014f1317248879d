package dev.sluice.benchmarks;

import dev.sluice.servers.flink.EmbeddedCluster;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/** Flink environments with default settings, on loopback. */
public final class EmbeddedFlink {

    private EmbeddedFlink() {}

    /** {@code settings} are alternating keys and values. */
    public static StreamExecutionEnvironment createEnvironment(
            int parallelism, String... settings) {
        Configuration config = EmbeddedCluster.createJobConfiguration(settings);
        config.setString("parallelism.default", String.valueOf(parallelism));
        return EmbeddedCluster.createEnvironment(config);
    }

    /** Creates the view {@code numbers}, whose column {@code i} has 0 to {@code rowCount - 1}. */
    public static StreamTableEnvironment createTableEnvironmentWithNumbers(
            StreamExecutionEnvironment env, long rowCount) {
        StreamTableEnvironment tables = StreamTableEnvironment.create(env);
        tables.createTemporaryView(
                "numbers", tables.fromDataStream(env.fromSequence(0, rowCount - 1)).as("i"));
        return tables;
    }

    /** Runs an INSERT, and returns the job's time from submission to its end, without planning. */
    public static double measureInsertSeconds(TableEnvironment tables, String insert)
            throws Exception {
        return getRuntimeSeconds(
                tables.executeSql(insert)
                        .getJobClient()
                        .orElseThrow()
                        .getJobExecutionResult()
                        .get());
    }

    public static double getRuntimeSeconds(JobExecutionResult job) {
        return job.getNetRuntime() / 1e3;
    }
}
