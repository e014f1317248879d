package dev.sluice.common.config;

import static org.apache.flink.configuration.ConfigOptions.key;

import dev.sluice.common.OnError;
import dev.sluice.common.client.RetryPolicy;
import java.time.Duration;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.table.factories.FactoryUtil;
import org.jspecify.annotations.Nullable;

/** The options that all sinks have. Each connector chooses the defaults of the buffer options. */
@Internal
public final class SinkOptions {
    public static final String MAX_ROWS_KEY = "sink.buffer-flush.max-rows";
    public static final String MAX_SIZE_KEY = "sink.buffer-flush.max-size";
    public static final String INTERVAL_KEY = "sink.buffer-flush.interval";
    public static final String CONCURRENCY_KEY = "sink.concurrency";

    public static final ConfigOption<Integer> MAX_RETRIES =
            key("sink.max-retries")
                    .intType()
                    .defaultValue(RetryPolicy.DEFAULT_RETRIES)
                    .withFallbackKeys("max_retries", "failTryCount")
                    .withDescription("The maximum number of retries of a request.");
    public static final ConfigOption<Duration> BACKOFF =
            key("sink.retry.backoff")
                    .durationType()
                    .defaultValue(RetryPolicy.DEFAULT_BACKOFF)
                    .withFallbackKeys("retry_backoff_multiplier_ms")
                    .withDescription("The backoff before the first retry; it doubles each time.");
    public static final ConfigOption<Duration> MAX_BACKOFF =
            key("sink.retry.max-backoff")
                    .durationType()
                    .defaultValue(RetryPolicy.DEFAULT_MAX_BACKOFF)
                    .withFallbackKeys("max_retry_backoff_ms")
                    .withDescription("The maximum backoff between retries.");
    public static final ConfigOption<OnError> ON_ERROR =
            key("sink.on-error")
                    .enumType(OnError.class)
                    .defaultValue(OnError.FAIL)
                    .withDescription(
                            "Whether an invalid row fails the job, or is skipped and counted.");
    public static final ConfigOption<String> DEAD_LETTER_PATH =
            key("sink.dead-letter-path")
                    .stringType()
                    .noDefaultValue()
                    .withDescription(
                            "A directory on a Flink file system for skipped rows and their reasons.");
    public static final ConfigOption<Integer> PARALLELISM = FactoryUtil.SINK_PARALLELISM;

    public static final List<ConfigOption<?>> ALL =
            List.of(MAX_RETRIES, BACKOFF, MAX_BACKOFF, ON_ERROR, DEAD_LETTER_PATH, PARALLELISM);

    private SinkOptions() {}

    public static ConfigOption<Integer> createMaxRowsOption(int defaultValue) {
        return key(MAX_ROWS_KEY)
                .intType()
                .defaultValue(defaultValue)
                .withFallbackKeys("batch_size", "batchSize")
                .withDescription("A batch is sent when it holds this many rows.");
    }

    public static ConfigOption<MemorySize> createMaxSizeOption(MemorySize defaultValue) {
        return key(MAX_SIZE_KEY)
                .memoryType()
                .defaultValue(defaultValue)
                .withFallbackKeys("batchByteSize")
                .withDescription("A batch is sent when it reaches this size.");
    }

    public static ConfigOption<Duration> createIntervalOption(Duration defaultValue) {
        return key(INTERVAL_KEY)
                .durationType()
                .defaultValue(defaultValue)
                .withDescription(
                        "A batch is sent when it has waited this long; 0 disables the timer.");
    }

    public static ConfigOption<Integer> createConcurrencyOption(int defaultValue) {
        return key(CONCURRENCY_KEY)
                .intType()
                .defaultValue(defaultValue)
                .withFallbackKeys("writerThreadCount")
                .withDescription("The maximum number of in-flight requests of each subtask.");
    }

    public static RetryPolicy getRetryPolicy(OptionReader options) {
        return new RetryPolicy(
                options.getIntAtLeast(MAX_RETRIES, 0),
                options.get(BACKOFF),
                options.get(MAX_BACKOFF));
    }

    public static @Nullable Integer getParallelism(OptionReader options) {
        return options.has(PARALLELISM) ? options.getIntAtLeast(PARALLELISM, 1) : null;
    }
}
