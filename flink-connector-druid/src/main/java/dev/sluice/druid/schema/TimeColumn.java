package dev.sluice.druid.schema;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.common.converter.EpochTimeConverter;
import java.io.Serializable;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/** The column that maps to Druid's {@code __time}. */
@Internal
public final class TimeColumn implements Serializable {
    private static final long serialVersionUID = 1L;

    public static final String DRUID_NAME = "__time";

    private final int index;
    private final LogicalType type;
    private final EpochTimeConverter converter;

    /** Throws {@link IllegalArgumentException} if {@code type} cannot represent a time. */
    public TimeColumn(int index, LogicalType type, ZoneId zone) {
        if (!type.isAnyOf(
                LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE,
                LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE,
                LogicalTypeRoot.DATE,
                LogicalTypeRoot.BIGINT,
                LogicalTypeRoot.VARCHAR)) {
            throw new IllegalArgumentException(
                    "The time column is "
                            + type.asSummaryString()
                            + ". Its type must be TIMESTAMP_LTZ, TIMESTAMP, DATE, STRING, or BIGINT for epoch"
                            + " milliseconds.");
        }
        this.index = index;
        this.type = type;
        this.converter = new EpochTimeConverter(type.getTypeRoot(), ChronoUnit.MILLIS, zone);
    }

    public int getIndex() {
        return index;
    }

    public LogicalType getType() {
        return type;
    }

    public EpochTimeConverter getConverter() {
        return converter;
    }

    /** Converts an internal value of the column to epoch milliseconds. */
    public long toMillis(Object value) throws InvalidRowException {
        try {
            return converter.toEpochTime(value).getMillisecond();
        } catch (IllegalArgumentException | ArithmeticException e) {
            throw new InvalidRowException(String.valueOf(e.getMessage()));
        }
    }
}
