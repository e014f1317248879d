package dev.sluice.druid.client.model;

import java.io.Serializable;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** A half-open range of epoch milliseconds. */
@Internal
public final class Interval implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The range of times that Druid can represent. */
    public static final Interval ETERNITY = new Interval(Long.MIN_VALUE / 2, Long.MAX_VALUE / 2);

    /** Unlike ISO 8601, Druid writes years above 9999 without a plus sign. */
    private static final DateTimeFormatter FORMAT =
            new DateTimeFormatterBuilder()
                    .appendValue(ChronoField.YEAR, 4, 10, SignStyle.NORMAL)
                    .appendPattern("-MM-dd'T'HH:mm:ss.SSSXXX")
                    .toFormatter(Locale.ROOT)
                    .withZone(ZoneOffset.UTC);

    private final long start;
    private final long end;

    public Interval(long start, long end) {
        this.start = start;
        this.end = end;
    }

    public static Interval parse(String text) {
        String[] bounds = text.split("/", 2);
        return new Interval(parseMillis(bounds[0]), parseMillis(bounds[1]));
    }

    public static String format(long millis) {
        return FORMAT.format(Instant.ofEpochMilli(millis));
    }

    /** Rounds {@code instant} up to epoch milliseconds, clamped to {@link #ETERNITY}. */
    public static long ceilToMillis(Instant instant) {
        if (instant.isBefore(Instant.ofEpochMilli(ETERNITY.start))) {
            return ETERNITY.start;
        }
        return instant.isAfter(Instant.ofEpochMilli(ETERNITY.end))
                ? ETERNITY.end
                : instant.plusNanos(999_999).toEpochMilli();
    }

    /** Sorts {@code intervals}, and merges those that abut or overlap. */
    public static List<Interval> condense(Collection<Interval> intervals) {
        List<Interval> sorted = new ArrayList<>(intervals);
        sorted.sort(Comparator.comparingLong(Interval::getStart));
        List<Interval> joined = new ArrayList<>();
        for (Interval next : sorted) {
            int last = joined.size() - 1;
            if (last >= 0 && joined.get(last).end >= next.start) {
                joined.set(last, joined.get(last).span(next));
            } else {
                joined.add(next);
            }
        }
        return joined;
    }

    public long getStart() {
        return start;
    }

    public long getEnd() {
        return end;
    }

    public boolean isEmpty() {
        return start >= end;
    }

    public boolean contains(long millis) {
        return start <= millis && millis < end;
    }

    public boolean encloses(Interval other) {
        return start <= other.start && other.end <= end;
    }

    public boolean overlaps(Interval other) {
        return !intersect(other).isEmpty();
    }

    public Interval intersect(Interval other) {
        return new Interval(Math.max(start, other.start), Math.min(end, other.end));
    }

    /** Returns the smallest interval that encloses both. */
    public Interval span(Interval other) {
        return new Interval(Math.min(start, other.start), Math.max(end, other.end));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Interval
                && start == ((Interval) other).start
                && end == ((Interval) other).end;
    }

    @Override
    public int hashCode() {
        return 31 * Long.hashCode(start) + Long.hashCode(end);
    }

    @Override
    public String toString() {
        return format(start) + "/" + format(end);
    }

    private static long parseMillis(String time) {
        return FORMAT.parse(time, Instant::from).toEpochMilli();
    }
}
