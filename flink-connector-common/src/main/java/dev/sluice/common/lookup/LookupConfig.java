package dev.sluice.common.lookup;

import dev.sluice.common.client.RetryPolicy;
import dev.sluice.common.config.OptionReader;
import java.time.Duration;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.lookup.AsyncLookupFunctionProvider;
import org.apache.flink.table.connector.source.lookup.LookupFunctionProvider;
import org.apache.flink.table.connector.source.lookup.LookupOptions;
import org.apache.flink.table.connector.source.lookup.PartialCachingAsyncLookupProvider;
import org.apache.flink.table.connector.source.lookup.PartialCachingLookupProvider;
import org.apache.flink.table.connector.source.lookup.cache.DefaultLookupCache;
import org.apache.flink.table.connector.source.lookup.cache.LookupCache;
import org.apache.flink.table.functions.AsyncLookupFunction;
import org.apache.flink.table.functions.LookupFunction;
import org.jspecify.annotations.Nullable;

/** The validated lookup options. */
@Internal
public final class LookupConfig {
    public static final ConfigOption<Boolean> ASYNC =
            ConfigOptions.key("lookup.async")
                    .booleanType()
                    .defaultValue(true)
                    .withDescription("Looks up many keys at once, in one request.");

    public static final List<ConfigOption<?>> OPTIONS =
            List.of(
                    ASYNC,
                    LookupOptions.MAX_RETRIES,
                    LookupOptions.CACHE_TYPE,
                    LookupOptions.PARTIAL_CACHE_MAX_ROWS,
                    LookupOptions.PARTIAL_CACHE_EXPIRE_AFTER_WRITE,
                    LookupOptions.PARTIAL_CACHE_EXPIRE_AFTER_ACCESS,
                    LookupOptions.PARTIAL_CACHE_CACHE_MISSING_KEY);

    private static final Duration BACKOFF = Duration.ofSeconds(1);

    private final boolean async;
    private final RetryPolicy retryPolicy;
    private final @Nullable LookupCache cache;

    public LookupConfig(OptionReader options) {
        this.async = options.get(ASYNC);
        this.retryPolicy =
                new RetryPolicy(
                        options.getIntAtLeast(LookupOptions.MAX_RETRIES, 0),
                        BACKOFF,
                        RetryPolicy.DEFAULT_MAX_BACKOFF);
        this.cache = createCache(options);
    }

    public <K> LookupTableSource.LookupRuntimeProvider createRuntimeProvider(
            LookupBackend<K> backend) {
        if (async) {
            AsyncLookupFunction function = new BatchingAsyncLookupFunction<>(backend, retryPolicy);
            return cache == null
                    ? AsyncLookupFunctionProvider.of(function)
                    : PartialCachingAsyncLookupProvider.of(function, cache);
        }
        LookupFunction function = new SyncLookupFunction<>(backend, retryPolicy);
        return cache == null
                ? LookupFunctionProvider.of(function)
                : PartialCachingLookupProvider.of(function, cache);
    }

    private static @Nullable LookupCache createCache(OptionReader options) {
        List<ConfigOption<?>> limits =
                List.of(
                        LookupOptions.PARTIAL_CACHE_MAX_ROWS,
                        LookupOptions.PARTIAL_CACHE_EXPIRE_AFTER_WRITE,
                        LookupOptions.PARTIAL_CACHE_EXPIRE_AFTER_ACCESS);
        switch (options.get(LookupOptions.CACHE_TYPE)) {
            case NONE:
                limits.forEach(
                        limit -> options.checkNotSet(limit, "with 'lookup.cache' = 'partial'"));
                return null;
            case PARTIAL:
                if (limits.stream().noneMatch(options::has)) {
                    throw options.createInvalidValueException(
                            LookupOptions.CACHE_TYPE,
                            "Bound the cache with 'lookup.partial-cache.max-rows' or an expiry.");
                }
                Configuration config = new Configuration();
                OPTIONS.forEach(option -> copyOption(option, options, config));
                return DefaultLookupCache.fromConfig(config);
            default:
                throw options.createInvalidValueException(
                        LookupOptions.CACHE_TYPE, "Choose none or partial.");
        }
    }

    private static <T> void copyOption(
            ConfigOption<T> option, OptionReader source, Configuration target) {
        source.find(option).ifPresent(value -> target.set(option, value));
    }
}
