package dev.sluice.common.source.enumerator;

import dev.sluice.common.client.RetriableException;
import java.io.IOException;
import org.apache.flink.annotation.Internal;

/** Discovers a source's splits on the JobManager, outside the coordinator thread. */
@FunctionalInterface
@Internal
public interface SplitDiscoverer<S> {

    /**
     * Returns the next splits and the cursor after them. It is retried after a {@link
     * RetriableException}, and must close any connection before it returns.
     *
     * @param cursor empty at first, and then the cursor of the previous result
     */
    EnumeratorState<S> discoverSplits(String cursor, int parallelism) throws IOException;
}
