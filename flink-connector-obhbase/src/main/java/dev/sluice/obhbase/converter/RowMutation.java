package dev.sluice.obhbase.converter;

import dev.sluice.obhbase.client.RowKey;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The puts and deletes of one input row, by family. */
@Internal
public final class RowMutation {

    public static final long NO_TTL = Long.MAX_VALUE;

    /** The approximate heap size of a cell while the client sends it. */
    private static final int BYTES_PER_CELL = 256;

    private final RowKey key;
    private final long version;
    private final long ttl;
    private final FamilyMutation[] families;

    RowMutation(RowKey key, long version, long ttl, FamilyMutation[] families) {
        this.key = key;
        this.version = version;
        this.ttl = ttl;
        this.families = families;
    }

    public RowKey getKey() {
        return key;
    }

    public long getVersion() {
        return version;
    }

    public long getTtl() {
        return ttl;
    }

    public FamilyMutation getFamilyMutation(int familyIndex) {
        return families[familyIndex];
    }

    public boolean isEmpty() {
        for (FamilyMutation cells : families) {
            if (cells.clearsFamily || cells.cellCount > 0) {
                return false;
            }
        }
        return true;
    }

    /** Includes the key once for each cell. */
    long getWireSize() {
        return computeSize(key.getBytes().length);
    }

    public long getHeapSize() {
        return BYTES_PER_CELL + computeSize(key.getBytes().length + BYTES_PER_CELL);
    }

    private long computeSize(int bytesPerCell) {
        long bytes = 0;
        for (FamilyMutation cells : families) {
            bytes += cells.bytes + (long) cells.cellCount * bytesPerCell;
        }
        return bytes;
    }

    /** The cells to put or delete in one family. */
    public static final class FamilyMutation {
        private final boolean clearsFamily;
        private final byte[][] qualifiers;
        private final byte[] @Nullable [] values;
        private int cellCount;
        private long bytes;

        FamilyMutation(boolean clearsFamily, int capacity) {
            this.clearsFamily = clearsFamily;
            this.qualifiers = new byte[capacity][];
            this.values = new byte[capacity][];
        }

        /** Whether the whole family is deleted first. */
        public boolean clearsFamily() {
            return clearsFamily;
        }

        public int getCellCount() {
            return cellCount;
        }

        public byte[] getQualifier(int cellIndex) {
            return qualifiers[cellIndex];
        }

        /** Returns null for a cell to delete. */
        public byte @Nullable [] getValue(int cellIndex) {
            return values[cellIndex];
        }

        void addCell(byte[] qualifier, byte @Nullable [] value) {
            qualifiers[cellCount] = qualifier;
            values[cellCount++] = value;
            bytes += qualifier.length + (value == null ? 0 : value.length);
        }
    }
}
