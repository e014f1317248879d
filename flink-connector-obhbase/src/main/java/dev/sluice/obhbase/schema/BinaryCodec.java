package dev.sluice.obhbase.schema;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.common.config.InvalidOptionException;
import java.math.BigDecimal;
import java.util.Arrays;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** The encoding of HBase's {@code Bytes.toBytes}, used by DataX and Flink's HBase connector. */
@Internal
public final class BinaryCodec implements Codec {
    private static final long serialVersionUID = 1L;

    private final String column;
    private final LogicalType type;
    private final int width;

    /** Rejects a type that HBase cannot encode. Strings use {@link StringCodec}. */
    public BinaryCodec(String column, LogicalType type) {
        this.column = column;
        this.type = type;
        this.width = getTypeWidth(column, type);
    }

    @Override
    public byte[] encode(Object value) throws InvalidRowException {
        switch (type.getTypeRoot()) {
            case BOOLEAN:
                return Bytes.toBytes((boolean) value);
            case TINYINT:
                return new byte[] {(byte) value};
            case SMALLINT:
                return Bytes.toBytes((short) value);
            case INTEGER:
            case DATE:
            case TIME_WITHOUT_TIME_ZONE:
            case INTERVAL_YEAR_MONTH:
                return Bytes.toBytes((int) value);
            case BIGINT:
            case INTERVAL_DAY_TIME:
                return Bytes.toBytes((long) value);
            case FLOAT:
                return Bytes.toBytes((float) value);
            case DOUBLE:
                return Bytes.toBytes((double) value);
            case DECIMAL:
                return Bytes.toBytes(((DecimalData) value).toBigDecimal());
            case TIMESTAMP_WITHOUT_TIME_ZONE:
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                TimePrecisionValidator.checkPrecision(column, type, (TimestampData) value);
                return Bytes.toBytes(((TimestampData) value).getMillisecond());
            default:
                return ((byte[]) value).clone();
        }
    }

    @Override
    public Object decode(byte[] bytes, int offset, int length) {
        if (width != VARIABLE_WIDTH && length != width) {
            throw new IllegalArgumentException(
                    String.format(
                            "The value has %d bytes, but %s needs %d.",
                            length, type.asSummaryString(), width));
        }
        switch (type.getTypeRoot()) {
            case BOOLEAN:
                return bytes[offset] != 0;
            case TINYINT:
                return bytes[offset];
            case SMALLINT:
                return Bytes.toShort(bytes, offset);
            case INTEGER:
            case DATE:
            case TIME_WITHOUT_TIME_ZONE:
            case INTERVAL_YEAR_MONTH:
                return Bytes.toInt(bytes, offset);
            case BIGINT:
            case INTERVAL_DAY_TIME:
                return Bytes.toLong(bytes, offset);
            case FLOAT:
                return Bytes.toFloat(bytes, offset);
            case DOUBLE:
                return Bytes.toDouble(bytes, offset);
            case DECIMAL:
                return toDecimal(Bytes.toBigDecimal(bytes, offset, length), (DecimalType) type);
            case TIMESTAMP_WITHOUT_TIME_ZONE:
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                return TimestampData.fromEpochMillis(Bytes.toLong(bytes, offset));
            default:
                return Arrays.copyOfRange(bytes, offset, offset + length);
        }
    }

    @Override
    public int getWidth() {
        return width;
    }

    @Override
    public boolean mayBeEmpty() {
        return type.is(LogicalTypeFamily.BINARY_STRING);
    }

    static DecimalData toDecimal(@Nullable BigDecimal value, DecimalType type) {
        // Other bytes, such as text, give a scale in the millions, and rescaling would take hours.
        DecimalData decimal =
                value == null || Math.abs((long) value.scale()) > Short.MAX_VALUE
                        ? null
                        : DecimalData.fromBigDecimal(value, type.getPrecision(), type.getScale());
        if (decimal == null) {
            throw new IllegalArgumentException(
                    "The value is not a " + type.asSummaryString() + ".");
        }
        return decimal;
    }

    private static int getTypeWidth(String column, LogicalType type) {
        switch (type.getTypeRoot()) {
            case BOOLEAN:
            case TINYINT:
                return Byte.BYTES;
            case SMALLINT:
                return Short.BYTES;
            case INTEGER:
            case FLOAT:
            case DATE:
            case TIME_WITHOUT_TIME_ZONE:
            case INTERVAL_YEAR_MONTH:
                return Integer.BYTES;
            case BIGINT:
            case DOUBLE:
            case INTERVAL_DAY_TIME:
            case TIMESTAMP_WITHOUT_TIME_ZONE:
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                return Long.BYTES;
            case DECIMAL:
            case BINARY:
            case VARBINARY:
                return VARIABLE_WIDTH;
            default:
                throw new InvalidOptionException(
                        String.format(
                                "Column '%s' has the type %s, which neither a cell nor a row key can hold."
                                        + " Convert it to STRING or BYTES in the query.",
                                column, type.asSummaryString()));
        }
    }
}
