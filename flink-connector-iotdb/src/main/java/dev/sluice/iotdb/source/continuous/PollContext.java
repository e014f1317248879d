package dev.sluice.iotdb.source.continuous;

import dev.sluice.iotdb.client.Precision;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** The clock readings at the start of one poll, and the options in the server's precision. */
final class PollContext {
    /** Larger than the error of a clock that is set to a wrong time zone. */
    private static final Duration FAR_FUTURE = Duration.ofDays(1);

    final Precision precision;

    /** Timeouts are evaluated at this time, so that a slow poll expires none of them. */
    final long startNanos;

    /** The wall clock plus the permitted skew. A row with a larger timestamp is a future row. */
    final long horizon;

    final long lateness;
    final long idleTimeoutNanos;
    final long incompleteRowTimeoutNanos;
    private final long farFutureStart;

    PollContext(
            ContinuousScanConfig options, Precision precision, long epochMillis, long startNanos) {
        this.precision = precision;
        this.startNanos = startNanos;
        this.lateness = precision.convertDuration(options.lateness);
        this.idleTimeoutNanos = TimeUnit.NANOSECONDS.convert(options.idleTimeout);
        this.incompleteRowTimeoutNanos = TimeUnit.NANOSECONDS.convert(options.incompleteRowTimeout);
        // The skew is clamped so that farFutureStart does not overflow.
        long maxMillis = Long.MAX_VALUE / precision.getUnitsPerMilli() - FAR_FUTURE.toMillis() - 1;
        long skewMillis =
                Math.min(
                        TimeUnit.MILLISECONDS.convert(options.maxClockSkew),
                        maxMillis - epochMillis);
        this.horizon = (epochMillis + skewMillis + 1) * precision.getUnitsPerMilli() - 1;
        this.farFutureStart = horizon + precision.convertDuration(FAR_FUTURE);
    }

    /** Returns whether {@code time} is more than a day after the horizon. */
    boolean isFarFuture(long time) {
        return time > farFutureStart;
    }

    long toMillis(long time) {
        return Math.floorDiv(time, precision.getUnitsPerMilli());
    }
}
