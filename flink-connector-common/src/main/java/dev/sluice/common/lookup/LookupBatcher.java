package dev.sluice.common.lookup;

import dev.sluice.common.client.RetryPolicy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;

/**
 * Combines the keys that arrive during a request into the next request. No key waits for a timer,
 * and Flink's async buffer capacity bounds the number of pending keys.
 */
final class LookupBatcher<K> implements AutoCloseable {
    private static final int THREAD_COUNT = 2;
    private static final int MAX_KEYS_PER_REQUEST = 1_000;

    private final BlockingQueue<PendingLookup<K>> pendingLookups = new LinkedBlockingQueue<>();
    private final ExecutorService executor =
            Executors.newFixedThreadPool(THREAD_COUNT, new ExecutorThreadFactory("sluice-lookup"));
    private final List<LookupBackend.Client<K>> clients = new ArrayList<>();
    private final RetryPolicy retryPolicy;

    LookupBatcher(LookupBackend<K> backend, RetryPolicy retryPolicy) {
        this.retryPolicy = retryPolicy;
        for (int i = 0; i < THREAD_COUNT; i++) {
            LookupBackend.Client<K> client = backend.createClient();
            clients.add(client);
            executor.execute(() -> runWorker(client));
        }
    }

    CompletableFuture<Collection<RowData>> submit(K key) {
        PendingLookup<K> lookup = new PendingLookup<>(key);
        pendingLookups.add(lookup);
        return lookup.rows;
    }

    @Override
    public void close() throws Exception {
        executor.shutdownNow();
        IOUtils.closeAll(clients);
    }

    private void runWorker(LookupBackend.Client<K> client) {
        try {
            while (!executor.isShutdown()) {
                List<PendingLookup<K>> batch = new ArrayList<>();
                batch.add(pendingLookups.take());
                pendingLookups.drainTo(batch, MAX_KEYS_PER_REQUEST - 1);
                executeBatch(batch, client);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void executeBatch(List<PendingLookup<K>> batch, LookupBackend.Client<K> client) {
        try {
            Set<K> keys = new LinkedHashSet<>();
            batch.forEach(lookup -> keys.add(lookup.key));
            Map<K, List<RowData>> rowsByKey = retryPolicy.call(() -> client.fetch(keys), () -> {});
            batch.forEach(
                    lookup -> lookup.rows.complete(rowsByKey.getOrDefault(lookup.key, List.of())));
        } catch (Throwable e) {
            // An uncaught Error would make Flink's handler terminate the TaskManager.
            if (!executor.isShutdown()) {
                batch.forEach(lookup -> lookup.rows.completeExceptionally(new LookupException(e)));
            }
        }
    }

    /**
     * Disables suppressed exceptions. Flink's lookup cache would add one that has this as its
     * cause, and reporting that cycle overflows the stack, which terminates the TaskManager.
     */
    private static final class LookupException extends Exception {
        private static final long serialVersionUID = 1L;

        LookupException(Throwable cause) {
            super(cause.getMessage(), cause, false, false);
        }
    }

    private static final class PendingLookup<K> {
        final K key;
        final CompletableFuture<Collection<RowData>> rows = new CompletableFuture<>();

        PendingLookup(K key) {
            this.key = key;
        }
    }
}
