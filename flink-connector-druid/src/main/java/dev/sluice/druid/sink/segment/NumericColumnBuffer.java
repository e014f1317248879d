package dev.sluice.druid.sink.segment;

import dev.sluice.druid.converter.DruidRow;
import dev.sluice.druid.schema.DruidType;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Locale;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.roaringbitmap.RoaringBitmap;

/** Longs, floats or doubles: their bits, and a bitmap of the NULLs. */
final class NumericColumnBuffer implements ColumnBuffer {
    private final DruidType type;
    private final BitSet nulls = new BitSet();
    private long[] values = new long[4];
    private int size;

    NumericColumnBuffer(DruidType type) {
        this.type = type;
    }

    @Override
    public void add(DruidRow row, int column) {
        if (row.isNull(column)) {
            nulls.set(size);
            add(0);
        } else {
            add(row.getBits(column));
        }
    }

    void add(long bits) {
        if (size == values.length) {
            values = Arrays.copyOf(values, ColumnBuffer.growCapacity(size));
        }
        values[size++] = bits;
    }

    long get(int row) {
        return values[row];
    }

    int getRowCount() {
        return size;
    }

    @Override
    public long getSizeInBytes() {
        return (long) Long.BYTES * size;
    }

    @Override
    public void write(int[] rows, DataOutputSerializer out) throws IOException {
        V9FormatWriter.writeDescriptor(out, type, type.name().toLowerCase(Locale.ROOT) + "V2");
        int valuesSize = V9FormatWriter.reserveInt(out);
        V9FormatWriter.writeNumbers(
                out,
                rows.length,
                type == DruidType.FLOAT ? Float.BYTES : Long.BYTES,
                false,
                i -> values[rows[i]]);
        V9FormatWriter.patchSize(out, valuesSize);

        RoaringBitmap nullRows = new RoaringBitmap();
        for (int i = 0; i < rows.length && !nulls.isEmpty(); i++) {
            if (nulls.get(rows[i])) {
                nullRows.add(i);
            }
        }
        if (!nullRows.isEmpty()) {
            int bitmapSize = V9FormatWriter.reserveInt(out);
            V9FormatWriter.writeBitmap(out, nullRows);
            V9FormatWriter.patchSize(out, bitmapSize);
        }
    }
}
