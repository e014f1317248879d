package dev.sluice.druid.sink.segment;

import java.io.IOException;
import java.util.Arrays;
import org.apache.flink.core.memory.DataOutputSerializer;

/** Assigns ids to distinct UTF-8 strings, which it stores in a single byte array. */
final class StringDictionary {
    private static final int GOLDEN_RATIO = 0x9E3779B9;
    private static final int BYTES_PER_ENTRY = 20;
    private static final int SYMBOL_BITS = 9;
    private static final int SYMBOLS_PER_DIGIT = IndexSorter.DIGIT_BITS / SYMBOL_BITS;

    private byte[] text = new byte[64];
    private int[] starts = new int[16];
    private int size;

    /** Open addressing. A slot holds a string's hash above its id plus one, or else 0. */
    private long[] slots = new long[16];

    int getOrAddId(byte[] value) {
        int hash = Arrays.hashCode(value) * GOLDEN_RATIO;
        int slot = getInitialSlot(hash);
        for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
            int id = (int) slots[slot] - 1;
            if ((int) (slots[slot] >>> Integer.SIZE) == hash
                    && Arrays.equals(text, starts[id], starts[id + 1], value, 0, value.length)) {
                return id;
            }
        }
        appendValue(value);
        slots[slot] = ((long) hash << Integer.SIZE) | size;
        if (size > slots.length - slots.length / 4) {
            rehash();
        }
        return size - 1;
    }

    long getSizeInBytes() {
        return starts[size] + (long) BYTES_PER_ENTRY * size;
    }

    /** Returns the ids in {@link String} order, which Druid's dictionary search requires. */
    int[] getSortedIds() {
        return IndexSorter.sortIndexes(size, Integer.MAX_VALUE, this::getDigit);
    }

    void writeValue(int id, DataOutputSerializer out) throws IOException {
        out.write(text, starts[id], starts[id + 1] - starts[id]);
    }

    private long getDigit(int id, int level) {
        long digit = 0;
        int from = starts[id] + level * SYMBOLS_PER_DIGIT;
        for (int i = from; i < from + SYMBOLS_PER_DIGIT; i++) {
            digit = (digit << SYMBOL_BITS) | (i < starts[id + 1] ? toSortKey(text[i]) : 0);
        }
        return digit;
    }

    /**
     * In UTF-16, U+E000 to U+FFFF follow the supplementary characters; in UTF-8 they precede them.
     */
    private static int toSortKey(byte b) {
        int value = Byte.toUnsignedInt(b);
        return 1 + (value == 0xEE || value == 0xEF ? value + 0x10 : value);
    }

    private void appendValue(byte[] value) {
        int end = starts[size] + value.length;
        if (end > text.length) {
            text = Arrays.copyOf(text, ColumnBuffer.growCapacity(end));
        }
        if (size + 2 > starts.length) {
            starts = Arrays.copyOf(starts, ColumnBuffer.growCapacity(size + 2));
        }
        System.arraycopy(value, 0, text, starts[size], value.length);
        starts[++size] = end;
    }

    private void rehash() {
        long[] old = slots;
        slots = new long[2 * old.length];
        for (long entry : old) {
            if (entry != 0) {
                int slot = getInitialSlot((int) (entry >>> Integer.SIZE));
                while (slots[slot] != 0) {
                    slot = (slot + 1) & (slots.length - 1);
                }
                slots[slot] = entry;
            }
        }
    }

    private int getInitialSlot(int hash) {
        return hash >>> Integer.numberOfLeadingZeros(slots.length - 1);
    }
}
