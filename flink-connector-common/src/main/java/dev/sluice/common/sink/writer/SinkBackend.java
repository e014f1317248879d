package dev.sluice.common.sink.writer;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.common.client.RetriableException;
import dev.sluice.common.sink.InvalidRowHandler;
import java.io.Closeable;
import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;

/**
 * A connector's part of a {@link KeyOrderedSinkWriter}. The methods that may block run on a worker
 * thread while all workers are idle, and are retried after a {@link RetriableException}.
 *
 * @param <K> the key whose rows must stay in order; its hash code selects the worker
 * @param <B> the connector's batch
 */
@Internal
public interface SinkBackend<K, B extends Batch<K, B>> extends Closeable {

    /** Connects and validates the target, before the first row. May block. */
    void open() throws IOException;

    K extractKey(RowData row) throws InvalidRowException;

    B createBatch();

    BatchSender<B> createSender();

    /**
     * Makes the rows sent so far durable, where sending alone does not. May block.
     *
     * @param invalidRowHandler takes the rows that turn out invalid when they are sent again
     */
    default void sync(InvalidRowHandler invalidRowHandler) throws IOException {}

    /** Returns whether {@link #sync} is due before the next checkpoint. Called after each batch. */
    default boolean needsSync() {
        return false;
    }
}
