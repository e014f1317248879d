package dev.sluice.iotdb.sink.request;

import dev.sluice.iotdb.schema.Measurement;
import dev.sluice.iotdb.sink.buffer.RowBuffer;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.tsfile.enums.TSDataType;

/** Encodes values for insert requests: big-endian, by column or by row. */
final class TabletEncoder {
    private final TSDataType[] types;
    private final int[] widths;
    private final boolean[] binary;
    private final int[] binaryValues;
    private final int fixedRowBytes;

    TabletEncoder(List<Measurement> values) {
        this.types = values.stream().map(Measurement::getStoredType).toArray(TSDataType[]::new);
        // A binary value's width is that of its length.
        this.widths =
                Arrays.stream(types)
                        .mapToInt(type -> type.isBinary() ? Integer.BYTES : type.getDataTypeSize())
                        .toArray();
        this.binaryValues =
                IntStream.range(0, types.length).filter(value -> types[value].isBinary()).toArray();
        this.binary = new boolean[types.length];
        for (int value : binaryValues) {
            binary[value] = true;
        }
        // One extra byte for each value covers its NULL bit, or its type in a record.
        this.fixedRowBytes = Long.BYTES + Arrays.stream(widths).sum() + types.length;
    }

    int getTypeCode(int value) {
        return types[value].serialize();
    }

    /** An upper bound on a row's time and values in any request. */
    int getMaxRowBytes(RowBuffer batch, int row) {
        int bytes = fixedRowBytes;
        for (int value : binaryValues) {
            bytes += batch.getLength(row, value);
        }
        return bytes;
    }

    /**
     * Returns the values that are non-NULL in any row. Sending others would create empty series.
     */
    int[] findPresentValues(RowBuffer batch, int[] rows) {
        int[] values = new int[types.length];
        int count = 0;
        for (int value = 0; value < types.length; value++) {
            int row = 0;
            while (row < rows.length && !batch.hasValue(rows[row], value)) {
                row++;
            }
            if (row < rows.length) {
                values[count++] = value;
            }
        }
        return Arrays.copyOf(values, count);
    }

    ByteBuffer encodeTimestamps(RowBuffer batch, int[] rows) {
        ByteBuffer out = ByteBuffer.allocate(rows.length * Long.BYTES);
        for (int row : rows) {
            out.putLong(batch.getTimestamp(row));
        }
        return out.flip();
    }

    /** The size of each value's column. */
    int[] getColumnSizes(RowBuffer batch, int[] rows, int[] values) {
        int[] sizes = new int[values.length];
        for (int column = 0; column < values.length; column++) {
            int value = values[column];
            sizes[column] = rows.length * widths[value];
            for (int i = 0; binary[value] && i < rows.length; i++) {
                sizes[column] += batch.getLength(rows[i], value);
            }
        }
        return sizes;
    }

    /** An upper bound on what {@link #putColumns} and {@link #putNullMasks} write together. */
    static int getCapacity(int[] columnSizes, int rows) {
        int bytes = columnSizes.length * (1 + getMaskBytes(rows));
        for (int size : columnSizes) {
            bytes += size;
        }
        return bytes;
    }

    /**
     * Writes the columns, with zeros for NULL, and returns their NULL masks. It iterates by row,
     * since a device's rows are scattered in the batch and each costs a cache miss.
     */
    List<BitSet> putColumns(
            RowBuffer batch, int[] rows, int[] values, int[] sizes, ByteBuffer out) {
        int[] next = new int[values.length];
        BitSet[] nulls = new BitSet[values.length];
        for (int column = 0; column < values.length; column++) {
            next[column] = out.position();
            out.position(next[column] + sizes[column]);
            nulls[column] = new BitSet(0);
        }
        for (int i = 0; i < rows.length; i++) {
            for (int column = 0; column < values.length; column++) {
                if (batch.hasValue(rows[i], values[column])) {
                    next[column] = putValue(batch, rows[i], values[column], out, next[column]);
                } else {
                    nulls[column].set(i);
                    next[column] += widths[values[column]];
                }
            }
        }
        return Arrays.asList(nulls);
    }

    /** Ends a tablet's values: for each column a flag and, if it has NULLs, their bits. */
    static void putNullMasks(List<BitSet> masks, int rows, ByteBuffer out) {
        for (BitSet nulls : masks) {
            out.put((byte) (nulls.isEmpty() ? 0 : 1));
            if (!nulls.isEmpty()) {
                out.put(Arrays.copyOf(nulls.toByteArray(), getMaskBytes(rows)));
            }
        }
    }

    private static int getMaskBytes(int rows) {
        return rows / Byte.SIZE + 1;
    }

    /** Encodes each of the non-NULL {@code values} after its type code. */
    ByteBuffer encodeRecord(RowBuffer batch, int row, int[] values) {
        ByteBuffer out = ByteBuffer.allocate(getMaxRowBytes(batch, row));
        for (int value : values) {
            out.put(types[value].serialize());
            out.position(putValue(batch, row, value, out, out.position()));
        }
        return out.flip();
    }

    /** Writes a non-NULL value, and returns the offset after it. */
    @SuppressWarnings("ByteBufferBackingArray") // Every buffer here is a whole array on the heap.
    private int putValue(RowBuffer batch, int row, int value, ByteBuffer out, int offset) {
        if (widths[value] == Long.BYTES) {
            out.putLong(offset, batch.getBits(row, value));
        } else if (widths[value] == 1) {
            out.put(offset, (byte) batch.getBits(row, value));
        } else if (binary[value]) {
            int length = batch.getLength(row, value);
            out.putInt(offset, length);
            batch.copyBytes(row, value, out.array(), offset + Integer.BYTES);
            return offset + Integer.BYTES + length;
        } else {
            out.putInt(offset, (int) batch.getBits(row, value));
        }
        return offset + widths[value];
    }
}
