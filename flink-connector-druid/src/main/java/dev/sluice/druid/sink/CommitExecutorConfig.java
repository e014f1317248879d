package dev.sluice.druid.sink;

import java.io.Serializable;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** How commits are executed and awaited. */
@Internal
public final class CommitExecutorConfig implements Serializable {
    private static final long serialVersionUID = 1L;

    private final TreeMap<String, String> taskContext;
    private final Duration taskStartTimeout;
    private final int concurrency;
    private final int maxRetries;
    private final @Nullable Boolean waitUntilQueryable;
    private final Duration queryableTimeout;
    private final HashSet<String> skippedCommits;
    private final Duration orphanRetention;

    public CommitExecutorConfig(
            Map<String, String> taskContext,
            Duration taskStartTimeout,
            int concurrency,
            int maxRetries,
            @Nullable Boolean waitUntilQueryable,
            Duration queryableTimeout,
            List<String> skippedCommits,
            Duration orphanRetention) {
        this.taskContext = new TreeMap<>(taskContext);
        this.taskStartTimeout = taskStartTimeout;
        this.concurrency = concurrency;
        this.maxRetries = maxRetries;
        this.waitUntilQueryable = waitUntilQueryable;
        this.queryableTimeout = queryableTimeout;
        this.skippedCommits = new HashSet<>(skippedCommits);
        this.orphanRetention = orphanRetention;
    }

    public Map<String, String> getTaskContext() {
        return taskContext;
    }

    public Duration getTaskStartTimeout() {
        return taskStartTimeout;
    }

    public int getConcurrency() {
        return concurrency;
    }

    public int getMaxRetries() {
        return maxRetries;
    }

    public @Nullable Boolean getWaitUntilQueryable() {
        return waitUntilQueryable;
    }

    public Duration getQueryableTimeout() {
        return queryableTimeout;
    }

    public Set<String> getSkippedCommits() {
        return skippedCommits;
    }

    public Duration getOrphanRetention() {
        return orphanRetention;
    }
}
