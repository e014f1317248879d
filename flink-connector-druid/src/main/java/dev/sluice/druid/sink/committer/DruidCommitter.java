package dev.sluice.druid.sink.committer;

import dev.sluice.druid.sink.CommitConfig;
import dev.sluice.druid.sink.DruidSinkConfig;
import dev.sluice.druid.sink.committable.DruidCommittable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.metrics.Counter;

/**
 * Publishes a checkpoint's committables. It blocks and throws instead of signalling a failure,
 * after which Flink would retry without backoff or discard the rows.
 */
@Internal
public final class DruidCommitter implements Committer<DruidCommittable> {
    private final CommitExecutor executor;

    public DruidCommitter(
            DruidSinkConfig config, CommitConfig commitConfig, CommitterInitContext context) {
        CommitMetrics metrics = new CommitMetrics(context.metricGroup());
        Counter retries = new ConcurrentCounter();
        context.metricGroup().counter("numCommitRetries", retries);
        executor =
                new CommitExecutor(
                        config,
                        commitConfig,
                        config.getConnectionConfig().connect(config.getRetryPolicy(), retries::inc),
                        metrics,
                        getRestoredCheckpoint(context));
    }

    /**
     * A restart without a checkpoint repeats commits too, and counts as a restore of checkpoint 0.
     */
    private static long getRestoredCheckpoint(CommitterInitContext context) {
        return context.getRestoredCheckpointId()
                .orElse(
                        context.getTaskInfo().getAttemptNumber() > 0
                                ? 0
                                : DruidCommittable.NO_CHECKPOINT);
    }

    @Override
    public void commit(Collection<CommitRequest<DruidCommittable>> requests) throws IOException {
        List<DruidCommittable> committables =
                requests.stream().map(CommitRequest::getCommittable).collect(Collectors.toList());
        List<Future<?>> loads = new ArrayList<>();
        for (Future<CommitMarker> published : executor.publishCommittables(committables)) {
            loads.add(executor.submitLoadWait(CommitExecutor.awaitResult(published)));
        }
        for (Future<?> load : loads) {
            CommitExecutor.awaitResult(load);
        }
    }

    @Override
    public void close() {
        executor.close();
    }
}
