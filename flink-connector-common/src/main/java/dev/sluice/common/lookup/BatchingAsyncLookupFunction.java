package dev.sluice.common.lookup;

import static java.util.Objects.requireNonNull;

import dev.sluice.common.client.RetryPolicy;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.AsyncLookupFunction;
import org.apache.flink.table.functions.FunctionContext;
import org.jspecify.annotations.Nullable;

/** Looks up keys in the background, through a {@link LookupBatcher}. */
@Internal
public final class BatchingAsyncLookupFunction<K> extends AsyncLookupFunction {
    private static final long serialVersionUID = 1L;

    private final LookupBackend<K> backend;
    private final RetryPolicy retryPolicy;
    private transient @Nullable LookupBatcher<K> batcher;

    BatchingAsyncLookupFunction(LookupBackend<K> backend, RetryPolicy retryPolicy) {
        this.backend = backend;
        this.retryPolicy = retryPolicy;
    }

    @Override
    public void open(FunctionContext context) {
        batcher = new LookupBatcher<>(backend, retryPolicy);
    }

    @Override
    public CompletableFuture<Collection<RowData>> asyncLookup(RowData keyColumns) {
        K key = backend.extractKeyUnlessNull(keyColumns);
        return key == null
                ? CompletableFuture.completedFuture(List.of())
                : requireNonNull(batcher).submit(key);
    }

    @Override
    public void close() throws Exception {
        if (batcher != null) {
            batcher.close();
        }
    }
}
