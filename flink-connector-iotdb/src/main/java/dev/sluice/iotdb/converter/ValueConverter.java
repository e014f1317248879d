package dev.sluice.iotdb.converter;

import dev.sluice.iotdb.client.Precision;
import dev.sluice.iotdb.schema.IntegerConverter;
import dev.sluice.iotdb.schema.Measurement;
import dev.sluice.iotdb.schema.TimeCodec;
import dev.sluice.iotdb.schema.TypeMapping;
import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.tsfile.block.column.Column;
import org.apache.tsfile.enums.TSDataType;

/** Converts a non-NULL stored value to Flink's internal format. */
@FunctionalInterface
@Internal
public interface ValueConverter {

    Object convert(Column column, int row) throws IOException;

    /** Reads an INT32, INT64 or TIMESTAMP value. */
    static long readLong(Column column, int row) {
        return column.getDataType() == TSDataType.INT32 ? column.getInt(row) : column.getLong(row);
    }

    /** Reads a value of any numeric type. */
    static double readDouble(Column column, int row) {
        switch (column.getDataType()) {
            case DOUBLE:
                return column.getDouble(row);
            case FLOAT:
                return column.getFloat(row);
            default:
                return (double) readLong(column, row);
        }
    }

    /**
     * Creates a converter from the {@code stored} type to {@code target}.
     *
     * @param source the series or column, for the type mismatch error
     */
    static ValueConverter create(
            Measurement target, TSDataType stored, String source, Precision server)
            throws IOException {
        if (!TypeMapping.canRead(stored, target.getStoredType())) {
            throw new IOException(TypeMapping.formatMismatch(source, stored, target));
        }
        switch (target.getStoredType()) {
            case BOOLEAN:
                return Column::getBoolean;
            case FLOAT:
                return Column::getFloat;
            case DOUBLE:
                return stored == TSDataType.DOUBLE
                        ? Column::getDouble
                        : (column, row) -> readDouble(column, row);
            case DATE:
                return (column, row) ->
                        (int) Measurement.decodeDate(column.getInt(row)).toEpochDay();
            case TIMESTAMP:
                TimeCodec codec = target.getTimeCodec();
                return (column, row) -> codec.fromTimestamp(column.getLong(row), server);
            case BLOB:
                return (column, row) -> column.getBinary(row).getValues();
            case TEXT:
            case STRING:
                return (column, row) -> StringData.fromBytes(column.getBinary(row).getValues());
            default:
                return createForInteger(target, stored);
        }
    }

    private static ValueConverter createForInteger(Measurement target, TSDataType stored) {
        LogicalTypeRoot root = target.getType().getTypeRoot();
        if (stored == TSDataType.INT32 && root == LogicalTypeRoot.INTEGER) {
            return Column::getInt;
        }
        if (stored != TSDataType.INT32 && root == LogicalTypeRoot.BIGINT) {
            return Column::getLong;
        }
        return (column, row) ->
                IntegerConverter.narrow(root, readLong(column, row), target.getName());
    }
}
