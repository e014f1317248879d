package dev.sluice.iotdb.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.common.config.InvalidOptionException;
import java.io.IOException;
import java.io.Serializable;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** A column whose value, as text, is part of a device's name. */
@Internal
public final class KeyColumn implements Serializable {
    private static final long serialVersionUID = 1L;

    private final String name;
    private final int index;
    private final LogicalType type;
    private final boolean isText;

    public KeyColumn(RowType row, int index) {
        this.name = row.getFieldNames().get(index);
        this.index = index;
        this.type = row.getTypeAt(index);
        this.isText = type.is(LogicalTypeFamily.CHARACTER_STRING);
        if (!supportsType(type)) {
            throw new InvalidOptionException(
                    String.format(
                            "Column '%s' names a device, so it must be a STRING or an integer, not %s.",
                            name, type.asSummaryString()));
        }
    }

    public static boolean supportsType(LogicalType type) {
        return type.isAnyOf(LogicalTypeFamily.CHARACTER_STRING, LogicalTypeFamily.INTEGER_NUMERIC);
    }

    public String getName() {
        return name;
    }

    public int getIndex() {
        return index;
    }

    /** Returns the field of {@code row} at {@code index} as text. */
    public @Nullable String readText(RowData row, int index) {
        if (row.isNullAt(index)) {
            return null;
        }
        return isText
                ? row.getString(index).toString()
                : Long.toString(IntegerConverter.readLong(type.getTypeRoot(), row, index));
    }

    public @Nullable Object toInternal(@Nullable String text) throws IOException {
        if (text == null) {
            return null;
        }
        if (isText) {
            // As bytes, so that the rows of a device do not each encode it again.
            return StringData.fromBytes(text.getBytes(UTF_8));
        }
        try {
            long number = Long.parseLong(text);
            if (Long.toString(number).equals(text)) {
                return IntegerConverter.narrow(type.getTypeRoot(), number, name);
            }
        } catch (NumberFormatException e) {
            throw createParseException(text);
        }
        throw createParseException(text);
    }

    private IOException createParseException(String text) {
        return new IOException(
                String.format(
                        "A device has '%s' for column '%s', which is %s. Declare the column as STRING.",
                        text, name, type.asSummaryString()));
    }
}
