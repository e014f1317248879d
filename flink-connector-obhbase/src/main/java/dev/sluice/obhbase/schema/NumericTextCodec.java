package dev.sluice.obhbase.schema;

import dev.sluice.common.client.InvalidRowException;
import java.math.BigDecimal;
import java.time.LocalDate;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/** Integers, decimals and dates as text, for a row key's {@code {column:text}}. */
final class NumericTextCodec implements Codec {
    private static final long serialVersionUID = 1L;

    /** Every character that the text can have. */
    static final String ALPHABET = "0123456789+-.";

    private final LogicalType type;
    private final StringCodec stringCodec;

    NumericTextCodec(String column, LogicalType type, StringCodec stringCodec) {
        if (!type.is(LogicalTypeFamily.EXACT_NUMERIC) && !type.is(LogicalTypeRoot.DATE)) {
            throw new IllegalArgumentException(
                    String.format(
                            "{%s:text} requires an integer, a DECIMAL or a DATE, not %s. Cast it to"
                                    + " STRING in the query.",
                            column, type.asSummaryString()));
        }
        this.type = type;
        this.stringCodec = stringCodec;
    }

    @Override
    public byte[] encode(Object value) throws InvalidRowException {
        return stringCodec.encode(StringData.fromString(format(value)));
    }

    @Override
    public Object decode(byte[] bytes, int offset, int length) {
        String text = stringCodec.decode(bytes, offset, length).toString();
        String message = "'" + text + "' is not a canonical " + type.asSummaryString() + ".";
        Object value;
        try {
            value = parse(text);
        } catch (RuntimeException e) {
            throw new IllegalArgumentException(message, e);
        }
        // With 007 read as 7, a scan would find a row that a lookup of 7 does not.
        if (!format(value).equals(text)) {
            throw new IllegalArgumentException(message);
        }
        return value;
    }

    private String format(Object value) {
        return type.is(LogicalTypeRoot.DATE)
                ? LocalDate.ofEpochDay((int) value).toString()
                : value.toString();
    }

    private Object parse(String text) {
        switch (type.getTypeRoot()) {
            case TINYINT:
                return Byte.valueOf(text);
            case SMALLINT:
                return Short.valueOf(text);
            case INTEGER:
                return Integer.valueOf(text);
            case BIGINT:
                return Long.valueOf(text);
            case DATE:
                return Math.toIntExact(LocalDate.parse(text).toEpochDay());
            default:
                return BinaryCodec.toDecimal(new BigDecimal(text), (DecimalType) type);
        }
    }
}
