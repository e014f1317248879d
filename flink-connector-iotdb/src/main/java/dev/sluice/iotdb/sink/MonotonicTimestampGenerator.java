package dev.sluice.iotdb.sink;

import dev.sluice.iotdb.schema.Device;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * Generates processing-time timestamps that strictly increase for each device, so that no row
 * overwrites another. Only devices that are ahead of the clock are retained.
 */
final class MonotonicTimestampGenerator {
    private static final int MIN_SIZE_TO_PRUNE = 1_024;

    private final LongSupplier clock;
    private final Map<Device, Long> latest = new HashMap<>();
    private long now = Long.MIN_VALUE;
    private int sizeToPrune = MIN_SIZE_TO_PRUNE;

    MonotonicTimestampGenerator(LongSupplier clock) {
        this.clock = clock;
    }

    /** An earlier job may have stored a timestamp that is ahead of the clock. */
    void recordStoredTimestamp(Device device, long timestamp) {
        if (timestamp >= advanceClock()) {
            latest.merge(device, timestamp, Math::max);
        }
    }

    long nextTimestamp(Device device) {
        long time =
                latest.merge(
                        device, advanceClock(), (last, current) -> Math.max(last + 1, current));
        if (latest.size() > sizeToPrune) {
            latest.values().removeIf(last -> last < now);
            sizeToPrune = Math.max(MIN_SIZE_TO_PRUNE, 2 * latest.size());
        }
        return time;
    }

    /** Monotonic, even if the system clock is set back. */
    private long advanceClock() {
        now = Math.max(now, clock.getAsLong());
        return now;
    }
}
