package dev.sluice.common.lookup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.common.client.RetriableException;
import dev.sluice.common.client.RetryPolicy;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.junit.jupiter.api.Test;

class LookupBatcherTest {
    private static final RetryPolicy RETRY_ONCE = new RetryPolicy(1, Duration.ZERO, Duration.ZERO);

    @Test
    void testKeysThatArriveDuringRequestsShareTheNextRequest() throws Exception {
        BlockingQueue<Set<Integer>> requests = new LinkedBlockingQueue<>();
        List<CompletableFuture<Void>> responses =
                List.of(new CompletableFuture<>(), new CompletableFuture<>());
        Fetcher fetcher =
                keys -> {
                    requests.add(keys);
                    keys.stream().filter(key -> key < 2).forEach(key -> responses.get(key).join());
                    return findEvenKeys(keys);
                };
        try (LookupBatcher<Integer> batcher = createBatcher(fetcher)) {
            // Occupies both threads.
            for (int key = 0; key < 2; key++) {
                batcher.submit(key);
                assertThat(requests.take()).containsExactly(key);
            }
            List<CompletableFuture<Collection<RowData>>> results = new ArrayList<>();
            List.of(4, 5, 4).forEach(key -> results.add(batcher.submit(key)));

            responses.get(0).complete(null);

            assertThat(requests.take()).containsExactly(4, 5);
            assertThat(results)
                    .map(CompletableFuture::join)
                    .containsExactly(
                            List.of(GenericRowData.of(4)),
                            List.of(),
                            List.of(GenericRowData.of(4)));
            responses.get(1).complete(null);
        }
    }

    @Test
    void testRetriableErrorIsRetried() throws Exception {
        AtomicInteger attemptCount = new AtomicInteger();
        Fetcher fetcher =
                keys -> {
                    if (attemptCount.incrementAndGet() == 1) {
                        throw new RetriableException("busy");
                    }
                    return findEvenKeys(keys);
                };
        try (LookupBatcher<Integer> batcher = createBatcher(fetcher)) {
            assertThat(batcher.submit(2).get()).containsExactly(GenericRowData.of(2));
        }
    }

    /** An uncaught error in one of Flink's executor threads would terminate the JVM. */
    @Test
    void testErrorFailsOnlyTheLookup() throws Exception {
        Fetcher fetcher =
                keys -> {
                    throw new NoClassDefFoundError("Hex");
                };
        try (LookupBatcher<Integer> batcher = createBatcher(fetcher)) {
            assertThatThrownBy(() -> batcher.submit(2).get())
                    .hasRootCauseInstanceOf(NoClassDefFoundError.class);
        }
    }

    private static Map<Integer, List<RowData>> findEvenKeys(Set<Integer> keys) {
        return keys.stream()
                .filter(key -> key % 2 == 0)
                .collect(Collectors.toMap(key -> key, key -> List.of(GenericRowData.of(key))));
    }

    private static LookupBatcher<Integer> createBatcher(Fetcher fetcher) {
        return new LookupBatcher<>(
                new LookupBackend<>() {
                    @Override
                    public Integer extractKey(RowData keyColumns) {
                        return keyColumns.getInt(0);
                    }

                    @Override
                    public Client<Integer> createClient() {
                        return fetcher;
                    }
                },
                RETRY_ONCE);
    }

    private interface Fetcher extends LookupBackend.Client<Integer> {
        @Override
        default void close() throws IOException {}
    }
}
