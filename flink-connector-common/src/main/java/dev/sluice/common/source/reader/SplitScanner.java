package dev.sluice.common.source.reader;

import dev.sluice.common.client.RetriableException;
import java.io.Closeable;
import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Reads one split at a time on the fetcher thread. After a {@link RetriableException}, it is
 * reopened with the remaining split.
 */
@Internal
public interface SplitScanner<S> extends Closeable {

    /** Opens {@code split}, and discards any split that was open. */
    void open(S split) throws IOException;

    /** Returns the next rows, or null at the end of the split. */
    @Nullable Page<S> fetchPage() throws IOException;

    /** Called from the task thread, after the fetch thread has been interrupted. */
    @Override
    void close() throws IOException;
}
