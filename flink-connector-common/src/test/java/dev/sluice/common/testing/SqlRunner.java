package dev.sluice.common.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sluice.servers.flink.EmbeddedCluster;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.apache.flink.util.CollectionUtil;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Runs SQL on an embedded Flink. */
public final class SqlRunner {
    private static final String ZONE = "table.local-time-zone";

    private final StreamExecutionEnvironment streamEnvironment;
    private final StreamTableEnvironment tableEnvironment;

    /** Settings come as key, value, key, value. The parallelism is 2 unless they say otherwise. */
    public SqlRunner(String... settings) {
        Configuration config = EmbeddedCluster.createJobConfiguration(settings);
        if (!config.containsKey(ZONE)) {
            config.setString(ZONE, "UTC");
        }
        streamEnvironment = EmbeddedCluster.createEnvironment(config);
        tableEnvironment =
                StreamTableEnvironment.create(
                        streamEnvironment,
                        EnvironmentSettings.newInstance().withConfiguration(config).build());
    }

    public static SqlRunner createBatch() {
        return new SqlRunner("execution.runtime-mode", "batch");
    }

    /** An environment for a DataStream job, with settings as for the constructor. */
    public static StreamExecutionEnvironment createEnvironment(String... settings) {
        return EmbeddedCluster.createEnvironment(EmbeddedCluster.createJobConfiguration(settings));
    }

    public StreamExecutionEnvironment getStreamEnvironment() {
        return streamEnvironment;
    }

    public StreamTableEnvironment getTableEnvironment() {
        return tableEnvironment;
    }

    /** Runs a statement to its end; the arguments fill it as in {@link String#format}. */
    public SqlRunner run(String statement, Object... arguments) throws Exception {
        tableEnvironment.executeSql(statement.formatted(arguments)).await();
        return this;
    }

    public List<Row> collectRows(String query, Object... arguments) throws Exception {
        try (CloseableIterator<Row> rows =
                tableEnvironment.executeSql(query.formatted(arguments)).collect()) {
            return CollectionUtil.iteratorToList(rows);
        }
    }

    public String explain(String statement, Object... arguments) {
        return tableEnvironment.explainSql(statement.formatted(arguments));
    }

    /** The message that Flink's SQL client would print for a failure: that of its root cause. */
    public static String getRootCauseMessage(ThrowingCallable failing) {
        Throwable error = catchThrowable(failing);
        assertThat(error).as("the expected failure").isNotNull();
        while (error.getCause() != null) {
            error = error.getCause();
        }
        return error.getMessage();
    }
}
