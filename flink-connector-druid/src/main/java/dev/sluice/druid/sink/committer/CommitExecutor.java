package dev.sluice.druid.sink.committer;

import dev.sluice.common.client.NonRetriableException;
import dev.sluice.druid.client.DruidClient;
import dev.sluice.druid.sink.CommitConfig;
import dev.sluice.druid.sink.DruidSinkConfig;
import dev.sluice.druid.sink.IngestionMode;
import dev.sluice.druid.sink.committable.CommittableAggregator;
import dev.sluice.druid.sink.committable.DruidCommittable;
import dev.sluice.druid.sink.committable.DruidWriteResult;
import dev.sluice.druid.sink.storage.PendingDirectory;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs commits concurrently, deletes their files, and waits for their segments to load. */
@Internal
public final class CommitExecutor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CommitExecutor.class);
    private static final long CLEANUP_PERIOD_MILLIS = Duration.ofHours(1).toMillis();

    private final DruidSinkConfig config;
    private final CommitConfig commitConfig;
    private final DruidClient druid;
    private final CommitMetrics metrics;
    private final CommitProtocol protocol;
    private final long restoredCheckpoint;
    private final ExecutorService commitPool;

    /** A separate pool, since loading takes minutes with Druid's default settings. */
    private final ExecutorService loadWaiterPool =
            Executors.newSingleThreadExecutor(new ExecutorThreadFactory("druid-load-watch"));

    private final AtomicLong lastCleanupMillis = new AtomicLong();

    /** The digest of the write result ids of each committable with a run-derived id. */
    private final Map<String, String> digestsByCommitId = new HashMap<>();

    /**
     * @param restoredCheckpoint commits up to this checkpoint may have been published before;
     *     {@link DruidCommittable#NO_CHECKPOINT} if none has
     */
    public CommitExecutor(
            DruidSinkConfig config,
            CommitConfig commitConfig,
            DruidClient druid,
            CommitMetrics metrics,
            long restoredCheckpoint) {
        this.config = config;
        this.commitConfig = commitConfig;
        this.druid = druid;
        this.metrics = metrics;
        this.protocol =
                new CommitProtocol(druid, metrics, config.getExecutorConfig().getMaxRetries());
        this.restoredCheckpoint = restoredCheckpoint;
        this.commitPool =
                Executors.newFixedThreadPool(
                        config.getExecutorConfig().getConcurrency(),
                        new ExecutorThreadFactory("druid-commit"));
    }

    public List<Future<CommitMarker>> publishCommittables(List<DruidCommittable> committables)
            throws IOException {
        List<Future<CommitMarker>> futures = new ArrayList<>();
        for (DruidCommittable input : committables) {
            DruidCommittable committable = resolveIdCollision(input);
            if (config.getExecutorConfig().getSkippedCommits().contains(committable.getGroup())) {
                skipCommit(committable);
            } else {
                futures.add(commitPool.submit(() -> publishCommittable(committable)));
            }
        }
        return futures;
    }

    /** Completes when the rows are queryable, or immediately if waiting is disabled. */
    public Future<?> submitLoadWait(CommitMarker marker) {
        if (!commitConfig.shouldWaitUntilQueryable()) {
            return CompletableFuture.completedFuture(marker);
        }
        return loadWaiterPool.submit(() -> {
            new SegmentLoadWaiter(druid, marker)
                    .awaitLoaded(config.getExecutorConfig().getQueryableTimeout());
            return marker;
        });
    }

    public static <R> R awaitResult(Future<R> future) throws IOException {
        try {
            return future.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while waiting for a commit to Druid.");
        } catch (ExecutionException e) {
            Throwable cause = ExceptionUtils.stripExecutionException(e);
            throw new IOException(cause.getMessage(), cause);
        }
    }

    @Override
    public void close() {
        commitPool.shutdownNow();
        loadWaiterPool.shutdownNow();
    }

    /**
     * In a bounded job without checkpointing, release 0.1.0 emitted a committable with the same id
     * at each savepoint. Flink restores them in order, so the new ids are stable.
     */
    private DruidCommittable resolveIdCollision(DruidCommittable committable) {
        if (restoredCheckpoint == DruidCommittable.NO_CHECKPOINT
                || committable.getCheckpoint() != DruidCommittable.NO_CHECKPOINT) {
            return committable;
        }
        String digest = CommittableAggregator.digestResultIds(committable.getResults());
        return digest.equals(digestsByCommitId.computeIfAbsent(committable.getId(), id -> digest))
                ? committable
                : CommittableAggregator.withResultDerivedId(committable);
    }

    private CommitMarker publishCommittable(DruidCommittable original) throws IOException {
        boolean checkpointed = original.getCheckpoint() != DruidCommittable.NO_CHECKPOINT;
        boolean restored =
                restoredCheckpoint != DruidCommittable.NO_CHECKPOINT
                        && original.getCheckpoint() <= restoredCheckpoint;
        long start = System.nanoTime();
        DruidCommittable committable = original;
        try {
            if (committable.isOverwrite()) {
                committable =
                        new OverwritePlanner(config)
                                .planOverwrite(committable, druid.getCoordinator());
            }
            protocol.publishOnce(committable, createStrategy(committable), restored);
        } catch (IOException e) {
            String message =
                    String.format(
                            "Cannot commit %d rows to the datasource '%s'. %s",
                            committable.getRowCount(), committable.getDatasource(), e.getMessage());
            throw new NonRetriableException(
                    checkpointed ? message + formatRecoveryHint(committable) : message, e);
        }
        long millis = Duration.ofNanos(System.nanoTime() - start).toMillis();
        LOG.info(
                "Committed {} rows to datasource '{}' as commit {} in {} ms",
                committable.getRowCount(),
                committable.getDatasource(),
                committable.getId(),
                millis);
        metrics.recordCommit(committable.getRowCount(), millis);
        deleteFiles(committable);
        if (!restored) {
            deleteOrphanFilesIfDue();
        }
        return new CommitMarker(committable);
    }

    private static String formatRecoveryHint(DruidCommittable committable) {
        return String.format(
                " The checkpoint keeps the rows, and a restore retries the commit. To discard its rows for"
                        + " this datasource instead, restore with 'sink.skip-commits' = '%s'.",
                committable.getGroup());
    }

    private void skipCommit(DruidCommittable committable) throws IOException {
        LOG.warn(
                "Skipping commit {}, with {} rows for '{}'",
                committable.getId(),
                committable.getRowCount(),
                committable.getDatasource());
        createStrategy(committable).abortCommit(committable);
        deleteFiles(committable);
    }

    private CommitStrategy createStrategy(DruidCommittable committable) {
        return committable.getIngestionMode() == IngestionMode.SEGMENTS
                ? new SegmentAppendCommitStrategy(
                        druid, config.getRetryPolicy(), config.getExecutorConfig().getTaskContext())
                : new IndexTaskCommitStrategy(
                        druid,
                        config.getExecutorConfig().getTaskContext(),
                        config.getExecutorConfig().getTaskStartTimeout());
    }

    private static void deleteFiles(DruidCommittable committable) {
        try {
            for (DruidWriteResult result : committable.getResults()) {
                result.getPayload().delete();
            }
        } catch (IOException e) {
            LOG.warn(
                    "Cannot delete the files of commit {}; they will be deleted as orphans",
                    committable.getId(),
                    e);
        }
    }

    /** Must not run during a restore, whose files may be old and still needed. */
    private void deleteOrphanFilesIfDue() throws IOException {
        long now = System.currentTimeMillis();
        long last = lastCleanupMillis.get();
        if (commitConfig.getPendingDirectory() != null
                && now - last > CLEANUP_PERIOD_MILLIS
                && lastCleanupMillis.compareAndSet(last, now)) {
            new PendingDirectory(commitConfig.getPendingDirectory())
                    .deleteOlderThan(config.getExecutorConfig().getOrphanRetention());
        }
    }
}
