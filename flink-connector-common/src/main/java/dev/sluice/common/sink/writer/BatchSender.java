package dev.sluice.common.sink.writer;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.common.client.RetriableException;
import java.io.Closeable;
import java.io.IOException;
import org.apache.flink.annotation.Internal;

/** Sends the batches of one worker thread. Connects lazily. */
@Internal
public interface BatchSender<B> extends Closeable {

    /**
     * Blocks until the database has acknowledged every row. Must be idempotent.
     *
     * @throws RetriableException to have the batch sent again
     * @throws InvalidRowException to have the batch bisected until the invalid row is isolated
     */
    void send(B batch) throws IOException;

    /** Called from the task thread, after the worker thread has been interrupted. */
    @Override
    void close() throws IOException;
}
