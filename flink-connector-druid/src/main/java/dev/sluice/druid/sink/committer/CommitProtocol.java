package dev.sluice.druid.sink.committer;

import dev.sluice.druid.client.DruidClient;
import dev.sluice.druid.sink.committable.DruidCommittable;
import java.io.IOException;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Publishes a committable idempotently, in every ingestion mode. It assumes that in Druid:
 *
 * <ol>
 *   <li>A task id can be used only once. Attempts are numbered, so all committers agree on ids.
 *   <li>A task publishes all of its segments or none.
 *   <li>A task that has been shut down has lost its locks, and cannot publish.
 *   <li>Published segments keep their {@link CommitMarker} until they are killed.
 * </ol>
 *
 * <p>An attempt starts only if all earlier ones are shut down and no segment has the marker.
 */
final class CommitProtocol {
    private static final Logger LOG = LoggerFactory.getLogger(CommitProtocol.class);

    /** Tasks are expensive, and this many failures indicate a permanent error. */
    private static final int MAX_TASK_RETRIES = 3;

    /** Druid checks a task's locks before its transaction, which may still be in flight. */
    private static final long PUBLISH_RECHECK_DELAY_MILLIS = 2_000;

    private final DruidClient druid;
    private final CommitMetrics metrics;
    private final int maxRetries;

    CommitProtocol(DruidClient druid, CommitMetrics metrics, int maxRetries) {
        this.druid = druid;
        this.metrics = metrics;
        this.maxRetries = Math.min(maxRetries, MAX_TASK_RETRIES);
    }

    /** Druid may have deleted the task records of a {@code restored} committable. */
    void publishOnce(DruidCommittable committable, CommitStrategy strategy, boolean restored)
            throws IOException {
        int failureCount = 0;
        String reason = "";
        for (int attempt = 0; ; attempt++) {
            String taskId = committable.getTaskId(attempt);
            Optional<String> failure;
            if (druid.getOverlord().getTaskStatus(taskId).isPresent()) {
                failure = strategy.resumeAttempt(committable, taskId);
            } else if ((attempt > 0 || restored) && checkPublished(committable, attempt > 0)) {
                return;
            } else if (failureCount > maxRetries) {
                throw new IOException(reason);
            } else {
                metrics.tasks.inc();
                failure = strategy.startAttempt(committable, taskId, failureCount);
                if (failure.isPresent()) {
                    failureCount++;
                    metrics.failedTasks.inc();
                    reason = "Task " + taskId + " failed: " + failure.get();
                    LOG.warn(reason);
                }
            }
            if (failure.isEmpty()) {
                return;
            }
            // A task is listed as FAILED a moment before it loses its locks.
            druid.getOverlord().shutDownTask(taskId);
        }
    }

    private boolean checkPublished(DruidCommittable committable, boolean justShutDown)
            throws IOException {
        CommitMarker marker = new CommitMarker(committable);
        if (marker.isPublished(druid.getCoordinator())) {
            return true;
        }
        if (justShutDown) {
            PollBackoff.sleep(PUBLISH_RECHECK_DELAY_MILLIS);
        }
        return justShutDown && marker.isPublished(druid.getCoordinator());
    }
}
