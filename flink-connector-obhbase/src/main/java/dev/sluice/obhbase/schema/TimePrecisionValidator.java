package dev.sluice.obhbase.schema;

import dev.sluice.common.client.InvalidRowException;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LocalZonedTimestampType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.TimestampType;

/** Cells and versions store milliseconds. A declared precision up to 3 requests truncation. */
final class TimePrecisionValidator {
    private static final int PRECISION = 3;

    private TimePrecisionValidator() {}

    /** Rejects a {@code value} that has sub-millisecond digits which its {@code type} declares. */
    static void checkPrecision(String column, LogicalType type, TimestampData value)
            throws InvalidRowException {
        if (value.getNanoOfMillisecond() == 0) {
            return;
        }
        if (type instanceof TimestampType) {
            if (((TimestampType) type).getPrecision() > PRECISION) {
                throw createError(column, value.toLocalDateTime(), "TIMESTAMP(3)");
            }
        } else if (((LocalZonedTimestampType) type).getPrecision() > PRECISION) {
            throw createError(column, value.toInstant(), "TIMESTAMP_LTZ(3)");
        }
    }

    static InvalidRowException createError(String column, Object value, String truncatingType) {
        return new InvalidRowException(
                String.format(
                        "Column '%s' has the value %s, which is finer than a millisecond, the unit"
                                + " that is stored. To truncate it, declare the column as %s.",
                        column, value, truncatingType));
    }
}
