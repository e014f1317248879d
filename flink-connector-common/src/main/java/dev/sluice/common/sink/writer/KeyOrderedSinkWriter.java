package dev.sluice.common.sink.writer;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.common.client.RetryPolicy;
import dev.sluice.common.converter.ToRowDataConverter;
import dev.sluice.common.sink.InvalidRowHandler;
import dev.sluice.common.sink.SinkMetrics;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadFactory;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.MathUtils;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * Writes batches through several worker threads, and keeps the rows of each key in order.
 *
 * <p>A key always maps to the same worker, which retries a batch before it sends the next. All
 * fields belong to the task thread: workers report through Flink's mailbox, and the writer waits by
 * yielding to it. The writer has no state, because a checkpoint drains every worker.
 */
@Internal
public final class KeyOrderedSinkWriter<T, K, B extends Batch<K, B>> implements SinkWriter<T> {
    /** Keeps checkpoints short when thousands of small batches would fit into the buffer. */
    private static final int MAX_IN_FLIGHT_BATCHES_PER_WORKER = 2;

    private final ToRowDataConverter<T> converter;
    private final SinkBackend<K, B> backend;
    private final WriterConfig config;
    private final MailboxExecutor mailbox;
    private final ProcessingTimeService timeService;
    private final SinkMetrics metrics;
    private final InvalidRowHandler invalidRowHandler;
    private final List<WriteWorker<B>> workers = new ArrayList<>();

    private long bufferedBytes;
    private int pendingTaskCount;
    private boolean timerRegistered;

    /** While set, no batch is submitted, and the sync starts as soon as all workers are idle. */
    private boolean syncRequested;

    private @Nullable IOException failure;
    private volatile boolean closed;

    private KeyOrderedSinkWriter(
            ToRowDataConverter<T> converter,
            SinkBackend<K, B> backend,
            WriterConfig config,
            WriterInitContext context)
            throws IOException {
        this.converter = converter;
        this.backend = backend;
        this.config = config;
        this.mailbox = context.getMailboxExecutor();
        this.timeService = context.getProcessingTimeService();
        this.metrics = new SinkMetrics(context.metricGroup(), () -> bufferedBytes);
        this.invalidRowHandler = config.invalidRowConfig.createHandler(metrics);
    }

    /** Returns once {@code backend} is open. The writer closes it. */
    public static <T, K, B extends Batch<K, B>> SinkWriter<T> open(
            ToRowDataConverter<T> converter,
            SinkBackend<K, B> backend,
            WriterConfig config,
            WriterInitContext context)
            throws IOException {
        KeyOrderedSinkWriter<T, K, B> writer =
                new KeyOrderedSinkWriter<>(converter, backend, config, context);
        try {
            writer.start(context.getTaskInfo());
            return writer;
        } catch (IOException | RuntimeException e) {
            IOUtils.closeQuietly(writer);
            throw e;
        }
    }

    private void start(TaskInfo task) throws IOException {
        ThreadFactory threadFactory =
                new ExecutorThreadFactory("sluice-writer-" + task.getIndexOfThisSubtask());
        for (int i = 0; i < config.workerCount; i++) {
            workers.add(
                    new WriteWorker<>(
                            backend.createSender(),
                            config.retryPolicy,
                            invalidRowHandler,
                            metrics,
                            threadFactory));
        }
        RetryPolicy retryPolicy =
                task.getAttemptNumber() == 0
                        ? config.retryPolicy.forInitialConnection()
                        : config.retryPolicy;
        try {
            // The mailbox is not running yet, so this wait blocks.
            workers.get(0).runWithRetries(retryPolicy, backend::open).get();
        } catch (ExecutionException e) {
            throw toIoException(ExceptionUtils.stripExecutionException(e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while connecting.");
        }
    }

    @Override
    public void write(T element, Context context) throws IOException, InterruptedException {
        awaitSync();
        WriteWorker<B> worker;
        B batch;
        try {
            RowData row = converter.toRowData(element);
            K key = backend.extractKey(row);
            worker = workers.get(Math.floorMod(MathUtils.bitMix(key.hashCode()), workers.size()));
            batch = getOrCreateBatch(worker);
            long previousSize = batch.getSizeInBytes();
            batch.add(key, row);
            bufferedBytes += batch.getSizeInBytes() - previousSize;
        } catch (InvalidRowException e) {
            invalidRowHandler.reject(e, converter.describe(element));
            return;
        }
        if (batch.getRowCount() >= config.maxRows || batch.getSizeInBytes() >= config.maxBytes) {
            submitBatch(worker);
        } else {
            registerTimer();
        }
        // Unsubmitted batches fill at most half of the buffer, so a full one has a send in flight.
        while (bufferedBytes > config.getMaxBufferedBytes()
                || worker.inFlightBatchCount > MAX_IN_FLIGHT_BATCHES_PER_WORKER) {
            awaitProgress();
        }
    }

    @Override
    public void flush(boolean endOfInput) throws IOException, InterruptedException {
        awaitSync();
        workers.forEach(this::submitBatch);
        syncRequested = true;
        startSyncIfIdle();
        awaitSync();
        invalidRowHandler.flush();
    }

    @Override
    public void close() throws Exception {
        closed = true;
        List<AutoCloseable> resources = new ArrayList<>(workers);
        resources.add(backend);
        resources.add(invalidRowHandler);
        IOUtils.closeAll(resources);
    }

    private B getOrCreateBatch(WriteWorker<B> worker) {
        if (worker.currentBatch == null) {
            worker.currentBatch = backend.createBatch();
            bufferedBytes += worker.currentBatch.getSizeInBytes();
        }
        return worker.currentBatch;
    }

    private void submitBatch(WriteWorker<B> worker) {
        B batch = worker.currentBatch;
        if (batch == null) {
            return;
        }
        worker.currentBatch = null;
        long sizeInBytes = batch.getSizeInBytes();
        if (batch.getRowCount() == 0) {
            bufferedBytes -= sizeInBytes;
            return;
        }
        worker.inFlightBatchCount++;
        trackTask(
                worker.send(batch),
                () -> {
                    worker.inFlightBatchCount--;
                    bufferedBytes -= sizeInBytes;
                    syncRequested |= backend.needsSync();
                });
    }

    private void startSyncIfIdle() {
        if (syncRequested && pendingTaskCount == 0) {
            trackTask(
                    workers.get(0)
                            .runWithRetries(
                                    config.retryPolicy, () -> backend.sync(invalidRowHandler)),
                    () -> syncRequested = false);
        }
    }

    private void awaitSync() throws IOException, InterruptedException {
        while (syncRequested || failure != null) {
            awaitProgress();
        }
    }

    private void awaitProgress() throws IOException, InterruptedException {
        if (failure != null) {
            throw failure;
        }
        mailbox.yield();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Flink cancels its timers when the task ends.
    private void registerTimer() {
        if (!timerRegistered && !config.interval.isZero()) {
            timerRegistered = true;
            timeService.registerTimer(
                    timeService.getCurrentProcessingTime() + config.interval.toMillis(),
                    now -> onTimer());
        }
    }

    private void onTimer() {
        timerRegistered = false;
        for (WriteWorker<B> worker : workers) {
            // A busy worker could not send the batch yet, and a sync needs all workers idle.
            if (worker.inFlightBatchCount == 0 && !syncRequested) {
                submitBatch(worker);
            } else {
                registerTimer();
            }
        }
    }

    /**
     * Runs {@code onSuccess} on the task thread when {@code task} succeeds, or fails the writer.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The result is reported through the mailbox.
    private void trackTask(CompletableFuture<Void> task, Runnable onSuccess) {
        pendingTaskCount++;
        task.whenComplete((result, error) -> {
            if (!closed) {
                mailbox.execute(() -> completeTask(error, onSuccess), "Sluice write result");
            }
        });
    }

    private void completeTask(@Nullable Throwable error, Runnable onSuccess) throws IOException {
        pendingTaskCount--;
        if (closed) {
            return;
        }
        if (error != null) {
            failure = toIoException(ExceptionUtils.stripCompletionException(error));
            throw failure;
        }
        onSuccess.run();
        startSyncIfIdle();
    }

    private static IOException toIoException(Throwable error) {
        return error instanceof IOException ? (IOException) error : new IOException(error);
    }
}
