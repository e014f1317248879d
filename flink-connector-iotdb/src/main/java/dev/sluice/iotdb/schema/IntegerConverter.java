package dev.sluice.iotdb.schema;

import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/** Converts Flink's four integer types to and from long. */
@Internal
public final class IntegerConverter {

    private IntegerConverter() {}

    static long readLong(LogicalTypeRoot type, RowData row, int index) {
        switch (type) {
            case TINYINT:
                return row.getByte(index);
            case SMALLINT:
                return row.getShort(index);
            case INTEGER:
                return row.getInt(index);
            default:
                return row.getLong(index);
        }
    }

    /** Drops the high bits, as Flink's own arithmetic does on overflow. */
    public static Number wrap(LogicalTypeRoot type, long value) {
        switch (type) {
            case TINYINT:
                return (byte) value;
            case SMALLINT:
                return (short) value;
            case INTEGER:
                return (int) value;
            default:
                return value;
        }
    }

    public static Number narrow(LogicalTypeRoot type, long value, String column)
            throws IOException {
        Number narrowed = wrap(type, value);
        if (narrowed.longValue() != value) {
            throw new IOException(
                    String.format(
                            "The stored value %d does not fit column '%s', which is %s. Declare a wider type.",
                            value, column, type));
        }
        return narrowed;
    }
}
