package dev.sluice.druid.client.model;

import java.time.LocalDate;
import org.apache.flink.annotation.Internal;

/** Druid's named granularities, from fine to coarse. All are in UTC. */
@Internal
public enum Granularity {
    NONE(1, 0),
    SECOND(1_000, 0),
    MINUTE(60_000, 0),
    FIVE_MINUTE(300_000, 0),
    TEN_MINUTE(600_000, 0),
    FIFTEEN_MINUTE(900_000, 0),
    THIRTY_MINUTE(1_800_000, 0),
    HOUR(3_600_000, 0),
    SIX_HOUR(21_600_000, 0),
    EIGHT_HOUR(28_800_000, 0),
    DAY(86_400_000, 0),
    WEEK(604_800_000, 0),
    MONTH(0, 1),
    QUARTER(0, 3),
    YEAR(0, 12);

    /** 1970-01-05, the origin of weeks and of all shorter periods. */
    private static final long FIRST_MONDAY = 4 * 86_400_000L;

    private final long millis;
    private final int months;

    Granularity(long millis, int months) {
        this.millis = millis;
        this.months = months;
    }

    public long truncate(long time) {
        if (months == 0) {
            return this == NONE ? time : time - Math.floorMod(time - FIRST_MONDAY, millis);
        }
        LocalDate day = toDate(time);
        return toEpochMillis(day.withDayOfMonth(1).minusMonths((day.getMonthValue() - 1) % months));
    }

    public Interval getBucket(long time) {
        long start = truncate(time);
        return new Interval(
                start,
                months == 0 ? start + millis : toEpochMillis(toDate(start).plusMonths(months)));
    }

    /** Druid assigns a time before 1970 to the wrong bucket of six or eight hours. */
    public boolean supportsTime(long time) {
        return time >= 0 || (this != SIX_HOUR && this != EIGHT_HOUR);
    }

    /** Whether each of this granularity's buckets lies within one of the other's. */
    public boolean isNestedIn(Granularity other) {
        if (months > 0) {
            return other.months >= months;
        }
        return (other.months > 0 ? DAY.millis : other.millis) % millis == 0;
    }

    private static LocalDate toDate(long time) {
        return LocalDate.ofEpochDay(Math.floorDiv(time, DAY.millis));
    }

    private static long toEpochMillis(LocalDate day) {
        return day.toEpochDay() * DAY.millis;
    }
}
