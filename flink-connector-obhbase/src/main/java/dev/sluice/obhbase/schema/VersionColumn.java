package dev.sluice.obhbase.schema;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.common.config.InvalidOptionException;
import dev.sluice.common.converter.EpochTimeConverter;
import dev.sluice.common.converter.JavaValueConverter;
import java.io.Serializable;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LocalZonedTimestampType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/** A column that holds the cell version, in epoch milliseconds. */
@Internal
public final class VersionColumn implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The version with which a put uses the server's time, and a delete removes all versions. */
    public static final long SERVER_TIME = Long.MAX_VALUE;

    private static final Pattern SPACE_BEFORE_MILLIS =
            Pattern.compile("(?<=:\\d\\d) (?=\\d{3}\\s*$)");
    private static final DateTimeFormatter TEXT_FORMAT =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS", Locale.ROOT);

    private final String name;
    private final int index;
    private final LogicalType type;
    private final EpochTimeConverter converter;
    private final RowData.FieldGetter getter;
    private final boolean optional;

    public VersionColumn(String name, int index, LogicalType type, ZoneId zone) {
        this(name, index, type, zone, false);
    }

    private VersionColumn(String name, int index, LogicalType type, ZoneId zone, boolean optional) {
        if (!type.isAnyOf(
                LogicalTypeRoot.BIGINT,
                LogicalTypeRoot.INTEGER,
                LogicalTypeRoot.VARCHAR,
                LogicalTypeRoot.CHAR,
                LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE,
                LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE)) {
            throw new InvalidOptionException(
                    String.format(
                            "The version column '%s' has the type %s. It must be BIGINT or INT in epoch"
                                    + " milliseconds, a timestamp, or STRING.",
                            name, type.asSummaryString()));
        }
        this.name = name;
        this.index = index;
        this.type = type;
        this.converter = new EpochTimeConverter(type.getTypeRoot(), ChronoUnit.MILLIS, zone);
        this.optional = optional;
        this.getter = JavaValueConverter.createFieldGetter(type, index);
    }

    public int getIndex() {
        return index;
    }

    /** The metadata column {@code timestamp}. If {@code optional}, NULL is the server's time. */
    public static VersionColumn ofMetadata(int index, boolean optional) {
        return new VersionColumn(
                "timestamp", index, new LocalZonedTimestampType(3), ZoneOffset.UTC, optional);
    }

    public long getVersion(RowData row) throws InvalidRowException {
        Object value = getter.getFieldOrNull(row);
        if (value == null) {
            if (optional) {
                return SERVER_TIME;
            }
            throw new InvalidRowException("The version column '" + name + "' is NULL.");
        }
        long version;
        try {
            version = toMillis(value);
        } catch (IllegalArgumentException | ArithmeticException e) {
            throw new InvalidRowException(
                    "The version column '" + name + "' is invalid: " + e.getMessage());
        }
        if (version < 0 || version == SERVER_TIME) {
            throw new InvalidRowException(
                    "The version column '"
                            + name
                            + "' is "
                            + version
                            + ", but must be between 0 and 2^63 - 2.");
        }
        return version;
    }

    /** Converts {@code version} to the column's internal value. */
    public Object toColumnValue(long version) {
        if (type.is(LogicalTypeFamily.CHARACTER_STRING)) {
            return StringData.fromString(
                    TEXT_FORMAT.format(Instant.ofEpochMilli(version).atZone(converter.getZone())));
        }
        if (version > Integer.MAX_VALUE && type.is(LogicalTypeRoot.INTEGER)) {
            throw new IllegalArgumentException("The version " + version + " needs a BIGINT.");
        }
        return converter.fromEpochTime(version, 0);
    }

    private long toMillis(Object value) throws InvalidRowException {
        if (value instanceof Number) {
            return ((Number) value).longValue();
        }
        if (value instanceof TimestampData) {
            TimePrecisionValidator.checkPrecision(name, type, (TimestampData) value);
            return converter.toEpochTime(value).getMillisecond();
        }
        TimestampData time =
                converter.toEpochTime(
                        SPACE_BEFORE_MILLIS.matcher(value.toString()).replaceFirst("."));
        if (time.getNanoOfMillisecond() != 0) {
            throw TimePrecisionValidator.createError(
                    name, value, "TIMESTAMP(3), and cast the text");
        }
        return time.getMillisecond();
    }
}
