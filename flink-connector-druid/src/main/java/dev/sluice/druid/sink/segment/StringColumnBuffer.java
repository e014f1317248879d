package dev.sluice.druid.sink.segment;

import dev.sluice.druid.converter.DruidRow;
import dev.sluice.druid.schema.DruidType;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.roaringbitmap.RoaringBitmap;

/** A string column: a sorted dictionary, each row's index in it, and a bitmap per entry. */
final class StringColumnBuffer implements ColumnBuffer {
    private static final int COMPRESSED = 2;
    private static final int NO_FLAGS = 0;
    private static final int NULL = -1;

    private final StringDictionary dictionary = new StringDictionary();

    /** Each row's id in the dictionary; once sorted, its rank, with 0 for NULL. */
    private int[] values = new int[4];

    private int size;
    private boolean sorted;
    private int[] sortedIds = {};

    /** By rank, the index in the dictionary of the current segment. */
    private int[] dictionaryIndexes = {};

    @Override
    public void add(DruidRow row, int column) {
        if (size == values.length) {
            values = Arrays.copyOf(values, ColumnBuffer.growCapacity(size));
        }
        values[size++] = row.isNull(column) ? NULL : dictionary.getOrAddId(row.getText(column));
    }

    @Override
    public long getSizeInBytes() {
        return (long) Integer.BYTES * size + dictionary.getSizeInBytes();
    }

    @Override
    public void write(int[] rows, DataOutputSerializer out) throws IOException {
        if (!sorted) {
            sortDictionary();
        }
        int[] entries = new int[rows.length];
        BitSet used = new BitSet(dictionaryIndexes.length);
        for (int i = 0; i < rows.length; i++) {
            entries[i] = values[rows[i]];
            used.set(entries[i]);
        }
        int[] ranks = used.stream().toArray();
        for (int index = 0; index < ranks.length; index++) {
            dictionaryIndexes[ranks[index]] = index;
        }
        Arrays.setAll(entries, i -> dictionaryIndexes[entries[i]]);

        V9FormatWriter.writeDescriptor(out, DruidType.STRING, "stringDictionary");
        out.writeByte(COMPRESSED);
        out.writeInt(NO_FLAGS);
        V9FormatWriter.writeList(
                out,
                ranks.length,
                true,
                index -> {
                    if (ranks[index] > 0) {
                        dictionary.writeValue(sortedIds[ranks[index] - 1], out);
                    }
                    return ranks[index] > 0;
                });
        int bits = Integer.SIZE - Integer.numberOfLeadingZeros((ranks.length - 1) | 1);
        V9FormatWriter.writeNumbers(
                out, rows.length, (bits + Byte.SIZE - 1) / Byte.SIZE, true, i -> entries[i]);
        writeBitmaps(entries, ranks.length, out);
    }

    /** Runs once for all segments of the buffer. */
    private void sortDictionary() {
        sortedIds = dictionary.getSortedIds();
        int[] rankOfId = new int[sortedIds.length];
        for (int i = 0; i < sortedIds.length; i++) {
            rankOfId[sortedIds[i]] = i + 1;
        }
        for (int row = 0; row < size; row++) {
            values[row] = values[row] == NULL ? 0 : rankOfId[values[row]];
        }
        dictionaryIndexes = new int[sortedIds.length + 1];
        sorted = true;
    }

    /** Groups the rows by entry first, so that only one bitmap exists at a time. */
    private static void writeBitmaps(int[] entries, int distinct, DataOutputSerializer out)
            throws IOException {
        int[] starts = new int[distinct + 1];
        for (int entry : entries) {
            starts[entry + 1]++;
        }
        for (int entry = 0; entry < distinct; entry++) {
            starts[entry + 1] += starts[entry];
        }
        int[] next = starts.clone();
        int[] grouped = new int[entries.length];
        for (int row = 0; row < entries.length; row++) {
            grouped[next[entries[row]]++] = row;
        }
        V9FormatWriter.writeList(
                out,
                distinct,
                false,
                entry -> {
                    RoaringBitmap rows = new RoaringBitmap();
                    rows.addN(grouped, starts[entry], starts[entry + 1] - starts[entry]);
                    V9FormatWriter.writeBitmap(out, rows);
                    return true;
                });
    }
}
