package dev.sluice.iotdb.client;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.apache.flink.annotation.Internal;

/** A unit of epoch time. */
@Internal
public enum Precision {
    MS(ChronoUnit.MILLIS),
    US(ChronoUnit.MICROS),
    NS(ChronoUnit.NANOS);

    private static final long NANOS_PER_MILLI = 1_000_000;

    private final ChronoUnit unit;
    private final long nanos;

    Precision(ChronoUnit unit) {
        this.unit = unit;
        this.nanos = unit.getDuration().toNanos();
    }

    public ChronoUnit getUnit() {
        return unit;
    }

    /** Returns the length of this unit in nanoseconds. */
    public long getNanosPerUnit() {
        return nanos;
    }

    public long getUnitsPerMilli() {
        return NANOS_PER_MILLI / nanos;
    }

    public long convertDuration(Duration duration) {
        return duration.dividedBy(unit.getDuration());
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
