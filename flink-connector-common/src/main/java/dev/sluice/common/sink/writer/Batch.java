package dev.sluice.common.sink.writer;

import dev.sluice.common.client.InvalidRowException;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/**
 * Buffered rows. The task thread fills a batch, and never modifies it after submitting it to a
 * worker.
 *
 * @param <K> the key whose rows must stay in order
 * @param <B> the implementing class
 */
@Internal
public interface Batch<K, B extends Batch<K, B>> {

    /**
     * Copies the row, which Flink may reuse. A row with nothing to write may be omitted.
     *
     * @throws InvalidRowException with the batch unchanged
     */
    void add(K key, RowData row) throws InvalidRowException;

    int getRowCount();

    /** Returns the estimated heap size of the rows. */
    long getSizeInBytes();

    /** Returns the rows from {@code from} (inclusive) to {@code to} (exclusive). */
    B slice(int from, int to);

    /** Returns one row's values by column name, for errors and dead letters. */
    Map<String, @Nullable Object> describe(int row);
}
