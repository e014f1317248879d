package dev.sluice.iotdb.source.continuous;

import dev.sluice.common.client.RetryPolicy;
import java.io.Serializable;
import java.time.Duration;
import org.apache.flink.annotation.Internal;

/** The validated options of a continuous read. */
@Internal
public final class ContinuousScanConfig implements Serializable {
    private static final long serialVersionUID = 1L;

    final Duration interval;
    final Duration lateness;
    final Duration idleTimeout;
    final Duration incompleteRowTimeout;
    final Duration maxClockSkew;
    final boolean fromLatest;
    final int fetchSize;
    final RetryPolicy retryPolicy;

    public ContinuousScanConfig(
            Duration interval,
            Duration lateness,
            Duration idleTimeout,
            Duration incompleteRowTimeout,
            Duration maxClockSkew,
            boolean fromLatest,
            int fetchSize,
            RetryPolicy retryPolicy) {
        this.interval = interval;
        this.lateness = lateness;
        this.idleTimeout = idleTimeout;
        this.incompleteRowTimeout = incompleteRowTimeout;
        this.maxClockSkew = maxClockSkew;
        this.fromLatest = fromLatest;
        this.fetchSize = fetchSize;
        this.retryPolicy = retryPolicy;
    }
}
