package dev.sluice.common.lookup;

import static java.util.Objects.requireNonNull;

import dev.sluice.common.client.RetryPolicy;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.LookupFunction;
import org.jspecify.annotations.Nullable;

/** Looks up one key at a time, on the task thread. */
@Internal
public final class SyncLookupFunction<K> extends LookupFunction {
    private static final long serialVersionUID = 1L;

    private final LookupBackend<K> backend;
    private final RetryPolicy retryPolicy;
    private transient LookupBackend.@Nullable Client<K> client;

    SyncLookupFunction(LookupBackend<K> backend, RetryPolicy retryPolicy) {
        this.backend = backend;
        this.retryPolicy = retryPolicy;
    }

    @Override
    public void open(FunctionContext context) {
        client = backend.createClient();
    }

    @Override
    public Collection<RowData> lookup(RowData keyColumns) throws IOException {
        K key = backend.extractKeyUnlessNull(keyColumns);
        if (key == null) {
            return List.of();
        }

        return retryPolicy
                .call(() -> requireNonNull(client).fetch(Set.of(key)), () -> {})
                .getOrDefault(key, List.of());
    }

    @Override
    public void close() throws IOException {
        if (client != null) {
            client.close();
        }
    }
}
