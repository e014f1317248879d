package dev.sluice.common.sink.writer;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.common.sink.InvalidRowHandler;
import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.function.ThrowingConsumer;

/** Isolates the invalid rows of a batch, since servers do not say which row they rejected. */
@Internal
public final class BatchBisector {
    private BatchBisector() {}

    /**
     * Passes the valid rows to {@code sender}, in order, and the others to {@code
     * invalidRowHandler}.
     */
    public static <B extends Batch<?, B>> void send(
            B batch, ThrowingConsumer<B, IOException> sender, InvalidRowHandler invalidRowHandler)
            throws IOException {
        try {
            sender.accept(batch);
        } catch (InvalidRowException e) {
            if (batch.getRowCount() == 1) {
                invalidRowHandler.reject(e, batch.describe(0));
                return;
            }
            int middle = batch.getRowCount() / 2;
            send(batch.slice(0, middle), sender, invalidRowHandler);
            send(batch.slice(middle, batch.getRowCount()), sender, invalidRowHandler);
        }
    }
}
