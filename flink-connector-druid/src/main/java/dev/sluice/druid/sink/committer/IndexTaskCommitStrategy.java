package dev.sluice.druid.sink.committer;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.druid.client.DruidClient;
import dev.sluice.druid.client.model.TaskStatus;
import dev.sluice.druid.sink.IngestionMode;
import dev.sluice.druid.sink.committable.DruidCommittable;
import dev.sluice.druid.sink.committable.DruidWriteResult;
import dev.sluice.druid.sink.task.IndexTaskSpec;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ingests JSON with an index task, and verifies the task's row count. */
final class IndexTaskCommitStrategy implements CommitStrategy {
    private static final Logger LOG = LoggerFactory.getLogger(IndexTaskCommitStrategy.class);
    private static final Duration WARNING_DELAY = Duration.ofMinutes(5);
    private static final Set<String> QUEUED_STATES = Set.of("PENDING", "WAITING");
    private static final int MAX_SHOWN_ERROR_LENGTH = 1_000;

    /** Occurs in a task's error if Druid allocated no segment for a row. */
    private static final String ALLOCATION_ERROR = "Failed to add a row with timestamp";

    private final DruidClient druid;
    private final Map<String, String> context;
    private final Duration startTimeout;

    IndexTaskCommitStrategy(DruidClient druid, Map<String, String> context, Duration startTimeout) {
        this.startTimeout = startTimeout;
        this.druid = druid;
        this.context = context;
    }

    @Override
    public Optional<String> startAttempt(
            DruidCommittable committable, String taskId, int failureCount) throws IOException {
        // Druid would silently skip a missing local file, and publish the rest.
        for (DruidWriteResult result : committable.getResults()) {
            result.getPayload().checkExists();
        }
        if (!druid.getOverlord().submitTask(new IndexTaskSpec(committable, taskId, context))) {
            return resumeAttempt(committable, taskId);
        }
        // A retry goes to the end of Druid's queue, so it needs longer on a busy cluster.
        Optional<String> failure =
                awaitCompletion(committable, taskId, startTimeout.multipliedBy(1L << failureCount));
        if (failure.isPresent()
                && !committable.isOverwrite()
                && failure.get().contains(ALLOCATION_ERROR)) {
            SegmentLayout.checkAppendable(
                    druid.getCoordinator(),
                    committable.getDatasource(),
                    committable.getIntervals());
        }
        return failure;
    }

    @Override
    public Optional<String> resumeAttempt(DruidCommittable committable, String taskId)
            throws IOException {
        if (!committable.getFingerprint().isEmpty()
                && !committable
                        .getFingerprint()
                        .equals(
                                druid.getOverlord()
                                        .getTaskContext(taskId)
                                        .path(IndexTaskSpec.FINGERPRINT_KEY)
                                        .asText())) {
            throw new IOException(
                    "The job restarted during a commit and grouped its rows differently, so "
                            + "the commit's fingerprint has changed. The tasks sluice_"
                            + committable.getGroup()
                            + "_* may have stored some rows, and continuing could duplicate them. Set "
                            + "'sink.staging-path' to commit all rows in one task.");
        }
        return awaitCompletion(committable, taskId, startTimeout);
    }

    private Optional<String> awaitCompletion(
            DruidCommittable committable, String taskId, Duration timeout) throws IOException {
        TaskStatus status;
        do {
            Optional<String> startFailure = awaitInactive(committable, taskId, timeout);
            if (startFailure.isPresent()) {
                return startFailure;
            }
            status = druid.getOverlord().getTaskStatus(taskId).orElse(null);
            if (status == null) {
                return Optional.of("The Overlord returned 404 for the task.");
            }
        } while (!status.isTerminal());
        Optional<JsonNode> report = druid.getOverlord().getTaskReport(taskId);
        return status.isSuccess()
                ? checkRowCount(committable, taskId, report)
                : Optional.of(formatError(status, report));
    }

    /** Returns a failure if the task is queued for longer than {@code timeout} without running. */
    private Optional<String> awaitInactive(
            DruidCommittable committable, String taskId, Duration timeout) throws IOException {
        Duration nextWarning = WARNING_DELAY;
        Duration lastRunning = Duration.ZERO;
        for (PollBackoff poll = new PollBackoff(); ; ) {
            poll.awaitNextPoll();
            String state =
                    druid.getOverlord()
                            .getRunnerState(taskId, committable.getDatasource())
                            .orElse(null);
            if (state == null) {
                return Optional.empty();
            }
            if (!QUEUED_STATES.contains(state)) {
                lastRunning = poll.getElapsedTime();
            } else if (poll.getElapsedTime().minus(lastRunning).compareTo(timeout) > 0) {
                return Optional.of(
                        String.format(
                                "The task did not start within %d s, and its state is %s. A PENDING task"
                                        + " needs a free slot on a running worker, and a WAITING task needs"
                                        + " a lock that another task holds. To wait longer, increase"
                                        + " 'sink.task-start-timeout'.",
                                timeout.toSeconds(), state));
            }
            if (poll.getElapsedTime().compareTo(nextWarning) > 0) {
                LOG.warn(
                        "Task {} is still {} after {} min", taskId, state, nextWarning.toMinutes());
                nextWarning = nextWarning.multipliedBy(2);
            }
        }
    }

    /** A task also reports SUCCESS when it has dropped rows, or found none. */
    private Optional<String> checkRowCount(
            DruidCommittable committable, String taskId, Optional<JsonNode> report)
            throws IOException {
        long storedRows;
        if (report.isPresent()) {
            storedRows = report.get().at("/rowStats/buildSegments/processed").asLong();
        } else {
            LOG.warn(
                    "Druid has no report of task {}, so its rows cannot be counted; see druid.indexer.logs",
                    taskId);
            storedRows =
                    new CommitMarker(committable).isPublished(druid.getCoordinator())
                            ? committable.getRowCount()
                            : 0;
        }
        String hint =
                committable.getIngestionMode() == IngestionMode.STAGED
                        ? " Every Druid worker must see the files under 'sink.staging-path', at the same path."
                        : "";
        if (storedRows == 0) {
            return Optional.of("The task found no rows." + hint);
        }
        if (storedRows != committable.getRowCount()) {
            throw new IOException(
                    String.format(
                            "Task %s stored %d rows, but %d were sent.%s",
                            taskId, storedRows, committable.getRowCount(), hint));
        }
        return Optional.empty();
    }

    /** The status contains only the first 100 characters of the error. */
    private static String formatError(TaskStatus status, Optional<JsonNode> report) {
        String error =
                report.map(found -> found.path("errorMsg").asText(""))
                        .filter(text -> !text.isBlank())
                        .orElse(status.getErrorMessage())
                        .lines()
                        .filter(line -> !line.startsWith("\t"))
                        .collect(Collectors.joining(" "));
        return error.substring(0, Math.min(error.length(), MAX_SHOWN_ERROR_LENGTH));
    }
}
