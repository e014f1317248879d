package dev.sluice.iotdb.schema;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.common.config.InvalidOptionException;
import dev.sluice.common.converter.EpochTimeConverter;
import dev.sluice.iotdb.client.Precision;
import java.io.IOException;
import java.io.Serializable;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneId;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LocalZonedTimestampType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.TimestampType;

/** Converts a time column to and from timestamps in server precision. Truncation is opt-in. */
@Internal
public final class TimeCodec implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final int NANO_DIGITS = 9;

    private final String column;
    private final LogicalTypeRoot type;
    private final Precision unit;
    private final EpochTimeConverter converter;
    private final boolean truncate;
    private final long resolutionNanos;
    private final int digits;

    /** {@code unit} applies to a BIGINT, and to a number in a STRING. */
    public TimeCodec(
            String column, LogicalType type, Precision unit, ZoneId zone, boolean truncate) {
        this.column = column;
        this.type = type.getTypeRoot();
        this.unit = unit;
        this.converter = new EpochTimeConverter(this.type, unit.getUnit(), zone);
        this.truncate = truncate;
        this.digits = getFractionDigits(type);
        if (isLocal() || this.type == LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE) {
            resolutionNanos = BigInteger.TEN.pow(NANO_DIGITS - digits).longValue();
        } else if (this.type == LogicalTypeRoot.BIGINT) {
            resolutionNanos = unit.getNanosPerUnit();
        } else if (type.is(LogicalTypeFamily.CHARACTER_STRING)) {
            resolutionNanos = 1;
        } else {
            throw new InvalidOptionException(
                    String.format(
                            "Column '%s' holds the time, so it must be TIMESTAMP, TIMESTAMP_LTZ, BIGINT or STRING, not %s.",
                            column, type.asSummaryString()));
        }
    }

    public EpochTimeConverter getConverter() {
        return converter;
    }

    /** False for text, and for local times in a zone whose offset changes. */
    public boolean preservesOrder() {
        return isLocal()
                ? converter.getZone().getRules().isFixedOffset()
                : type != LogicalTypeRoot.CHAR && type != LogicalTypeRoot.VARCHAR;
    }

    public boolean isLocal() {
        return type == LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE;
    }

    /** Converts the non-NULL field at {@code index}. */
    public long toTimestamp(RowData row, int index, Precision server) throws InvalidRowException {
        try {
            switch (type) {
                case BIGINT:
                    long number = row.getLong(index);
                    return unit == server
                            ? number
                            : toServerPrecision(converter.toEpochTime(number), server);
                case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                    return toServerPrecision(row.getTimestamp(index, digits), server);
                case TIMESTAMP_WITHOUT_TIME_ZONE:
                    return toServerPrecision(
                            converter.toEpochTime(row.getTimestamp(index, digits)), server);
                default:
                    return toServerPrecision(converter.toEpochTime(row.getString(index)), server);
            }
        } catch (ArithmeticException e) {
            throw new InvalidRowException(
                    "Column '"
                            + column
                            + "' is outside the timestamp range of a server with precision "
                            + server
                            + ".");
        } catch (IllegalArgumentException e) {
            throw new InvalidRowException("Column '" + column + "': " + e.getMessage());
        }
    }

    public Object fromTimestamp(long timestamp, Precision server) throws IOException {
        if (type == LogicalTypeRoot.BIGINT && unit == server) {
            return timestamp;
        }
        long millis = Math.floorDiv(timestamp, server.getUnitsPerMilli());
        int nanos =
                (int)
                        (Math.floorMod(timestamp, server.getUnitsPerMilli())
                                * server.getNanosPerUnit());
        if (resolutionNanos > server.getNanosPerUnit()
                && timestamp % (resolutionNanos / server.getNanosPerUnit()) != 0) {
            throw new IOException(
                    String.format(
                            "The stored time %s is finer than column '%s'. Declare it with more digits, such as"
                                    + " TIMESTAMP_LTZ(9), or set 'time-unit' for a BIGINT.",
                            Instant.EPOCH.plus(timestamp, server.getUnit()), column));
        }
        return converter.fromEpochTime(millis, nanos);
    }

    private static int getFractionDigits(LogicalType type) {
        if (type instanceof TimestampType) {
            return ((TimestampType) type).getPrecision();
        }
        return type instanceof LocalZonedTimestampType
                ? ((LocalZonedTimestampType) type).getPrecision()
                : 0;
    }

    private long toServerPrecision(TimestampData time, Precision server)
            throws InvalidRowException {
        long millis = time.getMillisecond();
        int nanos = time.getNanoOfMillisecond();
        if (nanos == 0) {
            return Math.multiplyExact(millis, server.getUnitsPerMilli());
        }
        if (nanos % server.getNanosPerUnit() != 0 && !truncate) {
            throw new InvalidRowException(
                    String.format(
                            "Column '%s' is finer than the server's precision of 1 %s, so rows could overwrite"
                                    + " each other. Round it, or set 'sink.truncate-time' = 'true'.",
                            column, server));
        }
        return Math.addExact(
                Math.multiplyExact(millis, server.getUnitsPerMilli()),
                nanos / server.getNanosPerUnit());
    }
}
