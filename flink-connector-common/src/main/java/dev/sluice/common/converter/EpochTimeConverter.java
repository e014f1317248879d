package dev.sluice.common.converter;

import dev.sluice.common.config.TimestampParser;
import java.io.Serializable;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/**
 * Converts the internal values of a time column to and from epoch time. The column is INT, BIGINT,
 * DATE, TIMESTAMP, TIMESTAMP_LTZ or a string.
 */
@Internal
public final class EpochTimeConverter implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final long MILLIS_PER_DAY = 86_400_000;

    private final LogicalTypeRoot type;
    private final ChronoUnit numberUnit;
    private final ZoneId zone;

    /**
     * Creates a converter.
     *
     * @param numberUnit the unit of integers and of digits in a string; milliseconds or finer
     * @param zone the time zone of values that have none
     */
    public EpochTimeConverter(LogicalTypeRoot type, ChronoUnit numberUnit, ZoneId zone) {
        this.type = type;
        this.numberUnit = numberUnit;
        this.zone = zone.normalized();
    }

    public LogicalTypeRoot getType() {
        return type;
    }

    public ZoneId getZone() {
        return zone;
    }

    /** Returns the instant that an integer in this column represents. */
    public Instant toInstant(long number) {
        return Instant.EPOCH.plus(number, numberUnit);
    }

    /**
     * Returns the epoch time of an internal value.
     *
     * @throws IllegalArgumentException for unparsable text, or a timestamp in a daylight-saving gap
     */
    public TimestampData toEpochTime(Object value) {
        switch (type) {
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                return (TimestampData) value;
            case TIMESTAMP_WITHOUT_TIME_ZONE:
                TimestampData local = (TimestampData) value;
                return zone instanceof ZoneOffset
                        ? TimestampData.fromEpochMillis(
                                local.getMillisecond() - getOffsetMillis(0),
                                local.getNanoOfMillisecond())
                        : fromInstant(TimestampParser.toInstant(local.toLocalDateTime(), zone));
            case INTEGER:
            case BIGINT:
                long number = ((Number) value).longValue();
                return numberUnit == ChronoUnit.MILLIS
                        ? TimestampData.fromEpochMillis(number)
                        : fromInstant(toInstant(number));
            case DATE:
                return fromInstant(
                        LocalDate.ofEpochDay((Integer) value).atStartOfDay(zone).toInstant());
            default:
                return fromInstant(TimestampParser.parse(value.toString(), numberUnit, zone));
        }
    }

    /**
     * Returns the internal value of an epoch time. A string gets the ISO format in UTC.
     *
     * @throws ArithmeticException if the value overflows an integer column
     */
    public Object fromEpochTime(long millis, int nanoOfMillisecond) {
        switch (type) {
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                return TimestampData.fromEpochMillis(millis, nanoOfMillisecond);
            case TIMESTAMP_WITHOUT_TIME_ZONE:
                return TimestampData.fromEpochMillis(toLocalMillis(millis), nanoOfMillisecond);
            case INTEGER:
                return Math.toIntExact(toNumber(millis, nanoOfMillisecond));
            case BIGINT:
                return toNumber(millis, nanoOfMillisecond);
            case DATE:
                return Math.toIntExact(Math.floorDiv(toLocalMillis(millis), MILLIS_PER_DAY));
            default:
                return StringData.fromString(
                        Instant.ofEpochMilli(millis).plusNanos(nanoOfMillisecond).toString());
        }
    }

    /** Returns the local time at an instant, in milliseconds as Flink counts a TIMESTAMP. */
    public long toLocalMillis(long epochMillis) {
        return epochMillis + getOffsetMillis(epochMillis);
    }

    private long toNumber(long millis, int nanoOfMillisecond) {
        if (numberUnit == ChronoUnit.MILLIS) {
            return millis;
        }
        long unitNanos = numberUnit.getDuration().toNanos();
        return Math.addExact(
                Math.multiplyExact(millis, 1_000_000 / unitNanos), nanoOfMillisecond / unitNanos);
    }

    private long getOffsetMillis(long epochMillis) {
        ZoneOffset offset =
                zone instanceof ZoneOffset
                        ? (ZoneOffset) zone
                        : zone.getRules().getOffset(Instant.ofEpochMilli(epochMillis));
        return offset.getTotalSeconds() * 1_000L;
    }

    /** Unlike {@link TimestampData#fromInstant}, fails on an overflow. */
    private static TimestampData fromInstant(Instant instant) {
        return TimestampData.fromEpochMillis(
                instant.toEpochMilli(),
                (int) (instant.getLong(ChronoField.NANO_OF_SECOND) % 1_000_000));
    }
}
