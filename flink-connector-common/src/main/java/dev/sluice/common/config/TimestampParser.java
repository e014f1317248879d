package dev.sluice.common.config;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;

/** Converts text and local timestamps to instants. */
@Internal
public final class TimestampParser {
    private static final Pattern EPOCH = Pattern.compile("[+-]?\\d+");
    private static final DateTimeFormatter ISO =
            new DateTimeFormatterBuilder()
                    .parseCaseInsensitive()
                    .append(DateTimeFormatter.ISO_LOCAL_DATE)
                    .optionalStart()
                    .appendPattern("['T'][ ]")
                    .append(DateTimeFormatter.ISO_LOCAL_TIME)
                    .appendPattern("[ ]")
                    .optionalStart()
                    .parseLenient()
                    .appendOffset("+HH", "Z")
                    .toFormatter(Locale.ROOT)
                    .withResolverStyle(ResolverStyle.STRICT);

    private TimestampParser() {}

    /**
     * Parses an epoch number in {@code epochUnit}, or ISO text with a T or a space. The time of
     * day, the fraction and the offset are optional.
     */
    public static Instant parse(String text, ChronoUnit epochUnit, ZoneId zone) {
        String time = text.strip();
        try {
            if (EPOCH.matcher(time).matches()) {
                return Instant.EPOCH.plus(Long.parseLong(time), epochUnit);
            }
            TemporalAccessor parsed = ISO.parse(time);
            LocalTime timeOfDay = parsed.query(TemporalQueries.localTime());
            if (timeOfDay == null) {
                return LocalDate.from(parsed).atStartOfDay(zone).toInstant();
            }
            LocalDateTime local = LocalDate.from(parsed).atTime(timeOfDay);
            ZoneOffset offset = parsed.query(TemporalQueries.offset());
            return offset == null ? toInstant(local, zone) : local.toInstant(offset);
        } catch (DateTimeException | NumberFormatException e) {
            throw new IllegalArgumentException(
                    "'"
                            + text
                            + "' is not a time. Write an epoch number, or text such as"
                            + " 2024-02-01 08:00:00 or 2024-02-01T08:00:00.250+08:00.");
        }
    }

    /**
     * Rejects a timestamp in a daylight-saving gap, since shifting it could collide with another
     * row's timestamp. In an overlap, the earlier offset applies.
     */
    public static Instant toInstant(LocalDateTime local, ZoneId zone) {
        List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
        if (offsets.isEmpty()) {
            throw new IllegalArgumentException(
                    String.format(
                            "%s does not exist in the time zone %s (daylight-saving gap). Set"
                                    + " 'time-zone' to the zone of the data.",
                            local, zone));
        }
        return local.toInstant(offsets.get(0));
    }
}
