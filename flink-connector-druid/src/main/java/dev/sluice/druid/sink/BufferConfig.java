package dev.sluice.druid.sink;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.common.config.SinkOptions;
import java.io.Serializable;
import java.time.Duration;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The limits on a writer's buffered rows. */
@Internal
public final class BufferConfig implements Serializable {
    private static final long serialVersionUID = 1L;

    private final int maxRows;
    private final long maxBytes;
    private final Duration flushInterval;
    private final @Nullable Long maxPendingBytes;

    public BufferConfig(
            int maxRows, long maxBytes, Duration flushInterval, @Nullable Long maxPendingBytes) {
        this.maxRows = maxRows;
        this.maxBytes = maxBytes;
        this.flushInterval = flushInterval;
        this.maxPendingBytes = maxPendingBytes;
    }

    public int getMaxRows() {
        return maxRows;
    }

    public long getMaxBytes() {
        return maxBytes;
    }

    public Duration getFlushInterval() {
        return flushInterval;
    }

    public @Nullable Long getMaxPendingBytes() {
        return maxPendingBytes;
    }

    /** Rejects a row that exceeds the buffer size by itself. */
    public void checkRowSize(long rowBytes) throws InvalidRowException {
        if (rowBytes > maxBytes) {
            throw new InvalidRowException(
                    String.format(
                            "The row has %d bytes, but '%s' allows %d.",
                            rowBytes, SinkOptions.MAX_SIZE_KEY, maxBytes));
        }
    }
}
