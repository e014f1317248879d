package dev.sluice.common.source.reader;

import org.apache.flink.annotation.Internal;

/**
 * Resumes a result that has no key order by row count, and verifies that the skipped rows are those
 * that were emitted. The checksum is the sum of the row hashes. It is stored in checkpoints, so
 * {@link #addValue} must never change.
 */
@Internal
public final class ResumeChecksum {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private long remainingRowCount;
    private long checksum;

    /** Prepares to skip the first {@code emittedRowCount} rows. */
    public ResumeChecksum(long emittedRowCount) {
        this.remainingRowCount = emittedRowCount;
    }

    /** Extends {@code rowHash}, which starts at 0, by a value's hash that is equal in every JVM. */
    public static long addValue(long rowHash, long valueHash) {
        long product = GOLDEN_RATIO * (rowHash + valueHash);
        return product ^ (product >>> Integer.SIZE);
    }

    public boolean hasRowsToSkip() {
        return remainingRowCount > 0;
    }

    /** Skips one row, and returns whether it was the last to skip. */
    public boolean skipRow(long rowHash) {
        checksum += rowHash;
        return --remainingRowCount == 0;
    }

    /** Returns the checksum of the rows that have been skipped. */
    public long getChecksum() {
        return checksum;
    }
}
