package dev.sluice.common.config;

import static org.apache.flink.configuration.ConfigOptions.key;

import dev.sluice.common.client.RetryPolicy;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.factories.FactoryUtil;
import org.jspecify.annotations.Nullable;

/** The options that all sources have. */
@Internal
public final class ScanOptions {
    public static final String FETCH_SIZE_KEY = "scan.fetch-size";

    public static final ConfigOption<Integer> MAX_RETRIES =
            key("scan.max-retries")
                    .intType()
                    .defaultValue(RetryPolicy.DEFAULT_RETRIES)
                    .withDescription("The maximum number of consecutive retries of a scan.");
    public static final ConfigOption<Integer> PARALLELISM = FactoryUtil.SOURCE_PARALLELISM;

    public static final List<ConfigOption<?>> ALL = List.of(MAX_RETRIES, PARALLELISM);

    private ScanOptions() {}

    public static ConfigOption<Integer> createFetchSizeOption(int defaultValue) {
        return key(FETCH_SIZE_KEY)
                .intType()
                .defaultValue(defaultValue)
                .withFallbackKeys("fetch_size")
                .withDescription("The number of rows to fetch with each request.");
    }

    public static RetryPolicy getRetryPolicy(OptionReader options) {
        return RetryPolicy.withDefaultBackoff(options.getIntAtLeast(MAX_RETRIES, 0));
    }

    public static @Nullable Integer getParallelism(OptionReader options) {
        return options.has(PARALLELISM) ? options.getIntAtLeast(PARALLELISM, 1) : null;
    }
}
