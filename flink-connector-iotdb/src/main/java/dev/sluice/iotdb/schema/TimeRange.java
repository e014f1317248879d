package dev.sluice.iotdb.schema;

import dev.sluice.common.converter.InstantRange;
import dev.sluice.iotdb.client.Precision;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** An inclusive range of timestamps in server precision. */
@Internal
public final class TimeRange {
    public static final TimeRange ALL = new TimeRange(Long.MIN_VALUE, Long.MAX_VALUE);

    private static final double MAX_SPAN_MILLIS =
            (double) ChronoUnit.MILLENNIA.getDuration().toMillis();

    private final long first;
    private final long last;

    public TimeRange(long first, long last) {
        this.first = first;
        this.last = last;
    }

    /** Rounds both bounds of {@code range} inwards to the precision of {@code server}. */
    public static TimeRange fromInstants(InstantRange range, Precision server) {
        BigInteger first =
                toTimestamp(range.getLowerBound(), server, RoundingMode.CEILING)
                        .max(BigInteger.valueOf(Long.MIN_VALUE));
        BigInteger last =
                toTimestamp(range.getUpperBound(), server, RoundingMode.FLOOR)
                        .min(BigInteger.valueOf(Long.MAX_VALUE));
        return first.compareTo(last) > 0
                ? new TimeRange(1, 0)
                : new TimeRange(first.longValue(), last.longValue());
    }

    public long getFirst() {
        return first;
    }

    public long getLast() {
        return last;
    }

    public boolean isEmpty() {
        return first > last;
    }

    public boolean contains(long time) {
        return first <= time && time <= last;
    }

    public TimeRange intersect(TimeRange other) {
        return new TimeRange(Math.max(first, other.first), Math.min(last, other.last));
    }

    /**
     * Splits this range into at most {@code rangeCount} non-empty ranges of nearly equal length.
     */
    public List<TimeRange> split(int rangeCount) {
        BigInteger start = BigInteger.valueOf(first);
        BigInteger timestampCount = BigInteger.valueOf(last).subtract(start).add(BigInteger.ONE);
        BigInteger count = timestampCount.min(BigInteger.valueOf(rangeCount)).max(BigInteger.ZERO);
        List<TimeRange> ranges = new ArrayList<>();
        long from = first;
        for (int index = 1; index <= count.intValue(); index++) {
            long to =
                    start.add(timestampCount.multiply(BigInteger.valueOf(index)).divide(count))
                            .subtract(BigInteger.ONE)
                            .longValueExact();
            ranges.add(new TimeRange(from, to));
            from = to + 1;
        }
        return ranges;
    }

    /**
     * Returns the SQL conditions of this range. The server enumerates the time partitions between
     * two bounds, and runs out of memory on a very long range. The outer bound of such a range is
     * therefore written as an expression, which the server evaluates for each row.
     */
    public List<String> formatConditions(String timeColumn, Precision server) {
        boolean exceedsMaxSpan =
                first > Long.MIN_VALUE
                        && last < Long.MAX_VALUE
                        && ((double) last - first) / server.getUnitsPerMilli() > MAX_SPAN_MILLIS;
        boolean firstIsFurther = Math.abs(first) > Math.abs(last);
        List<String> conditions = new ArrayList<>();
        if (first > Long.MIN_VALUE) {
            conditions.add(
                    timeColumn + (exceedsMaxSpan && firstIsFurther ? " + 0 >= " : " >= ") + first);
        }
        if (last < Long.MAX_VALUE) {
            conditions.add(
                    timeColumn + (exceedsMaxSpan && !firstIsFurther ? " + 0 <= " : " <= ") + last);
        }
        return conditions;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TimeRange
                && first == ((TimeRange) other).first
                && last == ((TimeRange) other).last;
    }

    @Override
    public int hashCode() {
        return Objects.hash(first, last);
    }

    @Override
    public String toString() {
        return "[" + first + ", " + last + "]";
    }

    private static BigInteger toTimestamp(Instant time, Precision server, RoundingMode rounding) {
        return BigDecimal.valueOf(time.getEpochSecond())
                .movePointRight(9)
                .add(BigDecimal.valueOf(time.getNano()))
                .divide(BigDecimal.valueOf(server.getNanosPerUnit()), 0, rounding)
                .toBigInteger();
    }
}
