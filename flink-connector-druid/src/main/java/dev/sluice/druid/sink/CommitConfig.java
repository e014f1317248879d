package dev.sluice.druid.sink;

import dev.sluice.common.config.InvalidOptionException;
import java.io.IOException;
import java.io.Serializable;
import java.util.Objects;
import java.util.UUID;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.transformations.WithBoundedness;
import org.jspecify.annotations.Nullable;

/**
 * The commit trigger and pending directory, derived from the job's runtime mode, boundedness and
 * checkpoint configuration.
 */
@Internal
public final class CommitConfig implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final long DEFAULT_MAX_PENDING_BYTES = 64 << 20;

    /** When rows are committed. */
    public enum CommitTrigger {
        /** By the committer, when a checkpoint completes. */
        ON_CHECKPOINT,
        /** By the committer, when bounded input without checkpoints ends. */
        ON_END_OF_INPUT,
        /** By each writer, when it flushes its buffer. */
        ON_FLUSH
    }

    private final CommitTrigger trigger;

    /** Whether a checkpoint or the end of input will ever trigger the committer. */
    private final boolean committerActive;

    /** Stores uncommitted rows; null if they are kept in memory. */
    private final @Nullable Path pendingDirectory;

    private final boolean waitUntilQueryable;

    /** Equal across restarts, and unique to this job and sink. */
    private final String runId = UUID.randomUUID().toString();

    private final long maxPendingBytes;

    public CommitConfig(DruidSinkConfig config, DataStream<?> input) {
        StreamExecutionEnvironment environment = input.getExecutionEnvironment();
        ReadableConfig settings = environment.getConfiguration();
        boolean bounded =
                input.getTransformation().getTransitivePredecessors().stream()
                        .noneMatch(CommitConfig::isUnbounded);
        RuntimeExecutionMode mode = settings.get(ExecutionOptions.RUNTIME_MODE);
        boolean batch =
                mode == RuntimeExecutionMode.BATCH
                        || (mode == RuntimeExecutionMode.AUTOMATIC && bounded);
        boolean checkpoints = !batch && environment.getCheckpointConfig().isCheckpointingEnabled();
        if (config.isOverwrite() && !batch) {
            throw new InvalidOptionException(
                    "An overwrite must be one commit, so it needs 'execution.runtime-mode' = 'batch'.");
        }
        committerActive = checkpoints || bounded;
        if (!config.isExactlyOnce() || !committerActive) {
            trigger = CommitTrigger.ON_FLUSH;
        } else {
            trigger = checkpoints ? CommitTrigger.ON_CHECKPOINT : CommitTrigger.ON_END_OF_INPUT;
        }
        if (config.getPendingDirectory() != null || trigger == CommitTrigger.ON_FLUSH) {
            pendingDirectory = config.getPendingDirectory();
        } else {
            pendingDirectory =
                    settings.getOptional(CheckpointingOptions.CHECKPOINTS_DIRECTORY)
                            .map(directory -> new Path(directory, "druid-pending"))
                            .orElse(null);
        }
        if (trigger == CommitTrigger.ON_CHECKPOINT
                && pendingDirectory == null
                && config.getBufferConfig().getMaxPendingBytes() == null) {
            throw new InvalidOptionException(
                    "The job takes checkpoints but has no 'execution.checkpointing.dir', so rows for"
                            + " Druid would be stored inside the checkpoints, which fail above 5 MB. Set"
                            + " 'execution.checkpointing.dir', 'sink.staging-path' or"
                            + " 'sink.deep-storage-path'. If the uncommitted rows never exceed 4 MB, you"
                            + " can set 'sink.inline.max-pending-size' = '4 mb' instead.");
        }
        waitUntilQueryable =
                Objects.requireNonNullElse(
                        config.getExecutorConfig().getWaitUntilQueryable(),
                        bounded || config.getIngestionMode() == IngestionMode.SEGMENTS);
        maxPendingBytes =
                Objects.requireNonNullElse(
                        config.getBufferConfig().getMaxPendingBytes(), DEFAULT_MAX_PENDING_BYTES);
    }

    public @Nullable Path getPendingDirectory() {
        return pendingDirectory;
    }

    public CommitTrigger getTrigger() {
        return trigger;
    }

    public boolean shouldWaitUntilQueryable() {
        return waitUntilQueryable;
    }

    public boolean isCommitterActive() {
        return committerActive;
    }

    public String getRunId() {
        return runId;
    }

    /**
     * Fails the job before uncommitted rows exhaust the heap or the checkpoint size. Restarts are
     * suppressed, since they would exceed the limit again.
     */
    public void checkPendingSize(long pendingBytes) {
        if (pendingBytes > maxPendingBytes) {
            throw new SuppressRestartsException(
                    new IOException(
                            String.format(
                                    "Uncommitted rows in memory exceed 'sink.inline.max-pending-size' = '%s'."
                                            + " To store them in files, set 'execution.checkpointing.dir' or "
                                            + "'sink.staging-path'. To commit each batch immediately, set "
                                            + "'sink.delivery-guarantee' = 'at-least-once'.",
                                    new MemorySize(maxPendingBytes))));
        }
    }

    private static boolean isUnbounded(Transformation<?> transformation) {
        return transformation instanceof WithBoundedness
                && ((WithBoundedness) transformation).getBoundedness() != Boundedness.BOUNDED;
    }
}
