package dev.sluice.common.sink.writer;

import dev.sluice.common.client.RetryPolicy;
import dev.sluice.common.sink.InvalidRowHandler;
import dev.sluice.common.sink.SinkMetrics;
import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A thread that executes tasks in submission order, and none after a failure. It also holds the
 * batch that the task thread is filling for it.
 */
final class WriteWorker<B extends Batch<?, B>> implements Closeable {
    private final ExecutorService executor;
    private final BatchSender<B> sender;
    private final RetryPolicy retryPolicy;
    private final InvalidRowHandler invalidRowHandler;
    private final SinkMetrics metrics;
    private CompletableFuture<Void> lastTask = CompletableFuture.completedFuture(null);

    // Accessed only by the task thread.
    @Nullable B currentBatch;
    int inFlightBatchCount;

    WriteWorker(
            BatchSender<B> sender,
            RetryPolicy retryPolicy,
            InvalidRowHandler invalidRowHandler,
            SinkMetrics metrics,
            ThreadFactory threadFactory) {
        this.executor = Executors.newSingleThreadExecutor(threadFactory);
        this.sender = sender;
        this.retryPolicy = retryPolicy;
        this.invalidRowHandler = invalidRowHandler;
        this.metrics = metrics;
    }

    CompletableFuture<Void> send(B batch) {
        return enqueue(() -> BatchBisector.send(batch, this::sendWithRetries, invalidRowHandler));
    }

    CompletableFuture<Void> runWithRetries(RetryPolicy policy, RetryPolicy.Action action) {
        return enqueue(() -> policy.run(action, metrics::recordRetry));
    }

    @Override
    public void close() throws IOException {
        executor.shutdownNow();
        sender.close();
    }

    private CompletableFuture<Void> enqueue(RetryPolicy.Action task) {
        lastTask =
                lastTask.thenRunAsync(
                        () -> {
                            try {
                                task.run();
                            } catch (IOException e) {
                                throw new CompletionException(e);
                            }
                        },
                        executor);
        return lastTask;
    }

    private void sendWithRetries(B batch) throws IOException {
        long startNanos = System.nanoTime();
        retryPolicy.run(() -> sender.send(batch), metrics::recordRetry);
        metrics.recordSend(
                batch.getRowCount(),
                batch.getSizeInBytes(),
                TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos));
    }
}
