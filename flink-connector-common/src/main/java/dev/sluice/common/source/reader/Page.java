package dev.sluice.common.source.reader;

import java.io.IOException;
import java.util.function.IntFunction;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;

/**
 * Rows of one split that were fetched together.
 *
 * @param <S> the split, which includes its read offset
 */
@Internal
public final class Page<S> {
    /** Returns a row of the page. Called on the task thread, once for each index and in order. */
    @FunctionalInterface
    public interface RowAccessor {
        RowData getRow(int index) throws IOException;
    }

    private final int rowCount;
    private final long sizeInBytes;
    private final RowAccessor rows;
    private final IntFunction<S> remainingSplit;

    /**
     * Creates a page.
     *
     * @param rowCount at least 1
     * @param sizeInBytes the size of the rows on the wire, for metrics
     * @param remainingSplit returns the split that remains after the page's first 1 to {@code
     *     rowCount} rows
     */
    public Page(int rowCount, long sizeInBytes, RowAccessor rows, IntFunction<S> remainingSplit) {
        this.rowCount = rowCount;
        this.sizeInBytes = sizeInBytes;
        this.rows = rows;
        this.remainingSplit = remainingSplit;
    }

    public int getRowCount() {
        return rowCount;
    }

    public long getSizeInBytes() {
        return sizeInBytes;
    }

    public RowData getRow(int index) throws IOException {
        return rows.getRow(index);
    }

    /** Returns the split that remains after the first {@code emittedRowCount} rows. */
    public S getRemainingSplit(int emittedRowCount) {
        return remainingSplit.apply(emittedRowCount);
    }
}
