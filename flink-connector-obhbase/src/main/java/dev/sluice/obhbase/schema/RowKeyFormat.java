package dev.sluice.obhbase.schema;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.obhbase.client.RowKey;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Encodes columns and constants as a row key, and decodes it.
 *
 * <p>Nothing is escaped, so a key is decoded from both ends. Constants, fixed-width columns and
 * digits after a separator are decoded from the end. The column before them is unrestricted. Each
 * variable-width column before that one ends at its separator.
 */
@Internal
public final class RowKeyFormat implements Serializable {
    private static final long serialVersionUID = 1L;

    private final ColumnSpec[] columns;
    private final byte[][] constants;
    private final boolean checked;
    private final int unrestrictedIndex;
    private final boolean decodable;

    /**
     * {@code constants} has a possibly empty entry before each column, and one after the last.
     *
     * @param checked whether to reject a value that contains the following separator
     */
    public RowKeyFormat(List<ColumnSpec> columns, List<byte[]> constants, boolean checked) {
        this.columns = columns.toArray(new ColumnSpec[0]);
        this.constants = constants.toArray(new byte[0][]);
        this.checked = checked;
        int last = this.columns.length - 1;
        while (last > 0 && isDecodableFromEnd(last)) {
            last--;
        }
        this.unrestrictedIndex = last;
        this.decodable =
                IntStream.range(0, unrestrictedIndex)
                        .allMatch(i -> hasFixedWidth(i) || this.constants[i + 1].length > 0);
    }

    public List<ColumnSpec> getColumns() {
        return List.of(columns);
    }

    public List<String> getColumnNames() {
        return Arrays.stream(columns)
                .map(ColumnSpec::getName)
                .distinct()
                .collect(Collectors.toList());
    }

    /** Returns the constant before column {@code index}, or the trailing constant. */
    public byte[] getConstant(int index) {
        return constants[index];
    }

    public RowKey encode(RowData row) throws InvalidRowException {
        byte[][] values = new byte[columns.length][];
        int length = constants[0].length;
        for (int i = 0; i < values.length; i++) {
            values[i] = encodeColumn(i, columns[i].getValue(row));
            length += values[i].length + constants[i + 1].length;
        }
        if (length == 0 || length > RowKey.MAX_LENGTH) {
            throw new InvalidRowException(
                    String.format(
                            "The row key has %d bytes, and must have 1 to %d.",
                            length, RowKey.MAX_LENGTH));
        }
        byte[] key = new byte[length];
        int end = append(constants[0], key, 0);
        for (int i = 0; i < values.length; i++) {
            end = append(constants[i + 1], key, append(values[i], key, end));
        }
        return new RowKey(key);
    }

    public RowKeyFormat withoutSeparatorCheck() {
        return new RowKeyFormat(getColumns(), List.of(constants), false);
    }

    public int getColumnCount() {
        return columns.length;
    }

    public ColumnSpec getColumn(int index) {
        return columns[index];
    }

    /** Returns false if the end of a variable-width column cannot be determined. */
    public boolean isDecodable() {
        return decodable;
    }

    /** Returns whether {@link #decode} restores the values of every encoded key. */
    public boolean isReversible() {
        return decodable && checked;
    }

    /** Stores each value at its column index, or throws an {@link IllegalArgumentException}. */
    public void decode(byte[] key, @Nullable Object[] row) {
        int start = skipConstant(0, key, 0);
        for (int i = 0; i < unrestrictedIndex; i++) {
            int end =
                    hasFixedWidth(i)
                            ? start + columns[i].getCodec().getWidth()
                            : indexOf(constants[i + 1], key, start);
            int next = skipConstant(i + 1, key, end);
            decodeColumn(i, key, start, end, row);
            start = next;
        }
        int end = key.length;
        for (int i = columns.length - 1; i >= unrestrictedIndex; i--) {
            end -= constants[i + 1].length;
            skipConstant(i + 1, key, end);
            int from = i == unrestrictedIndex ? start : findColumnStart(i, key, end);
            decodeColumn(i, key, from, end, row);
            end = from;
        }
    }

    private byte[] encodeColumn(int index, @Nullable Object value) throws InvalidRowException {
        String name = columns[index].getName();
        if (value == null) {
            throw new InvalidRowException("The row-key column '" + name + "' is NULL.");
        }
        if (value instanceof TimestampData && ((TimestampData) value).getNanoOfMillisecond() != 0) {
            throw new InvalidRowException(
                    "The row-key column '"
                            + name
                            + "' is finer than a millisecond, which a key cannot hold.");
        }
        byte[] bytes = columns[index].getCodec().encode(value);
        byte[] separator = constants[index + 1];
        if (checked
                && index < unrestrictedIndex
                && !hasFixedWidth(index)
                && separator.length > 0
                && indexOf(separator, Bytes.add(bytes, separator), 0) < bytes.length) {
            throw new InvalidRowException(
                    String.format(
                            "The row-key column '%s' contains the separator '%s' that follows it, which makes the key ambiguous. Choose another separator, or set"
                                    + " 'rowkey.check' = 'false'.",
                            name, Bytes.toStringBinary(separator)));
        }
        return bytes;
    }

    private boolean hasFixedWidth(int index) {
        return columns[index].getCodec().getWidth() != Codec.VARIABLE_WIDTH;
    }

    private boolean isDecodableFromEnd(int index) {
        byte[] before = constants[index];
        return hasFixedWidth(index)
                || (columns[index].getCodec() instanceof NumericTextCodec
                        && before.length > 0
                        && !isDigit(before[before.length - 1]));
    }

    private int findColumnStart(int index, byte[] key, int end) {
        if (hasFixedWidth(index)) {
            return end - columns[index].getCodec().getWidth();
        }
        int start = end;
        while (start > 0 && isDigit(key[start - 1])) {
            start--;
        }
        return start;
    }

    private void decodeColumn(int index, byte[] key, int from, int to, @Nullable Object[] row) {
        if (from < 0 || from > to) {
            throw new IllegalArgumentException(
                    String.format(
                            "Row key of %d bytes is too short for column '%s' of 'rowkey'.",
                            key.length, columns[index].getName()));
        }
        row[columns[index].getIndex()] = columns[index].getCodec().decode(key, from, to - from);
    }

    /** Checks that constant {@code index} occurs at {@code offset}, and returns its end offset. */
    private int skipConstant(int index, byte[] key, int offset) {
        if (!occursAt(constants[index], key, offset)) {
            throw new IllegalArgumentException("The key does not match the 'rowkey' template.");
        }
        return offset + constants[index].length;
    }

    private static boolean isDigit(byte character) {
        return NumericTextCodec.ALPHABET.indexOf(character) >= 0;
    }

    private static int indexOf(byte[] text, byte[] key, int from) {
        for (int offset = from; offset < key.length; offset++) {
            if (occursAt(text, key, offset)) {
                return offset;
            }
        }
        return -1;
    }

    private static boolean occursAt(byte[] text, byte[] key, int offset) {
        return offset >= 0
                && offset + text.length <= key.length
                && Arrays.equals(text, 0, text.length, key, offset, offset + text.length);
    }

    private static int append(byte[] bytes, byte[] key, int offset) {
        System.arraycopy(bytes, 0, key, offset, bytes.length);
        return offset + bytes.length;
    }
}
