package dev.sluice.common.sink.writer;

import dev.sluice.common.client.RetryPolicy;
import dev.sluice.common.config.OptionReader;
import dev.sluice.common.config.SinkOptions;
import dev.sluice.common.sink.InvalidRowConfig;
import java.io.Serializable;
import java.time.Duration;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.MemorySize;

/** The validated options of a {@link KeyOrderedSinkWriter}. */
@Internal
public final class WriterConfig implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final int MAX_WORKER_COUNT = 256;
    private static final MemorySize MAX_BATCH_SIZE = MemorySize.ofMebiBytes(512);

    final int maxRows;
    final long maxBytes;
    final Duration interval;
    final int workerCount;
    final RetryPolicy retryPolicy;
    final InvalidRowConfig invalidRowConfig;

    /** Takes the connector's buffer options, as created by {@link SinkOptions}. */
    public WriterConfig(
            OptionReader options,
            ConfigOption<Integer> maxRows,
            ConfigOption<MemorySize> maxSize,
            ConfigOption<Duration> interval,
            ConfigOption<Integer> concurrency) {
        this.maxRows = options.getIntAtLeast(maxRows, 1);
        this.maxBytes = options.getBytesAtMost(maxSize, MAX_BATCH_SIZE);
        this.interval = options.get(interval);
        this.workerCount = options.getIntAtLeast(concurrency, 1);
        if (workerCount > MAX_WORKER_COUNT) {
            throw options.createInvalidValueException(
                    concurrency, "The value must be at most " + MAX_WORKER_COUNT + ".");
        }
        this.retryPolicy = SinkOptions.getRetryPolicy(options);
        this.invalidRowConfig = new InvalidRowConfig(options);
    }

    /** Allows each worker to fill one batch while it sends another. */
    long getMaxBufferedBytes() {
        return 2L * workerCount * maxBytes;
    }
}
