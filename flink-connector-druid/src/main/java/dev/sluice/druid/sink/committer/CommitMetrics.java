package dev.sluice.druid.sink.committer;

import org.apache.flink.annotation.Internal;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;

/** The thread-safe metrics of a {@link CommitExecutor}. */
@Internal
public final class CommitMetrics {
    private final Counter rows = new ConcurrentCounter();
    final Counter tasks = new ConcurrentCounter();
    final Counter failedTasks = new ConcurrentCounter();

    private volatile long lastCommitMillis;

    public CommitMetrics(MetricGroup group) {
        group.gauge("lastCommitTime", () -> lastCommitMillis);
        group.counter("numCommittedRows", rows);
        group.counter("numTasks", tasks);
        group.counter("numFailedTasks", failedTasks);
    }

    void recordCommit(long rowCount, long millis) {
        rows.inc(rowCount);
        lastCommitMillis = millis;
    }
}
