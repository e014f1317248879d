package dev.sluice.druid.sink.writer;

import dev.sluice.druid.sink.DruidSinkConfig;
import dev.sluice.druid.sink.committable.CommittableAggregator;
import dev.sluice.druid.sink.committable.DruidCommittable;
import dev.sluice.druid.sink.committable.DruidWriteResult;
import dev.sluice.druid.sink.committer.CommitExecutor;
import dev.sluice.druid.sink.committer.CommitMarker;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Future;

/** Commits write results asynchronously, while the writer continues. */
final class AtLeastOnceChunkHandler implements ChunkHandler {
    private final DruidSinkConfig config;
    private final CommitExecutor executor;
    private final Deque<List<Future<CommitMarker>>> inFlightCommits = new ArrayDeque<>();
    private final Deque<Future<?>> loads = new ArrayDeque<>();

    AtLeastOnceChunkHandler(DruidSinkConfig config, CommitExecutor executor) {
        this.config = config;
        this.executor = executor;
    }

    /** Also throws the errors of commits that have failed since the last call. */
    @Override
    public void handleResults(List<DruidWriteResult> results) throws IOException {
        if (!results.isEmpty()) {
            awaitCommits(config.getExecutorConfig().getConcurrency() - 1);
            inFlightCommits.add(
                    executor.publishCommittables(
                            new CommittableAggregator(config)
                                    .aggregateCheckpoint(DruidCommittable.NO_CHECKPOINT, results)));
        }
        awaitCommits(config.getExecutorConfig().getConcurrency());
        while (!loads.isEmpty() && loads.element().isDone()) {
            CommitExecutor.awaitResult(loads.remove());
        }
    }

    @Override
    public void flush() throws IOException {
        awaitCommits(0);
        while (!loads.isEmpty()) {
            CommitExecutor.awaitResult(loads.remove());
        }
    }

    @Override
    public List<DruidWriteResult> prepareCommit() {
        return List.of();
    }

    @Override
    public void close() {
        executor.close();
    }

    /** Removes completed commits, and waits until at most {@code maxInFlight} remain. */
    private void awaitCommits(int maxInFlight) throws IOException {
        while (inFlightCommits.size() > maxInFlight
                || (!inFlightCommits.isEmpty()
                        && inFlightCommits.element().stream().allMatch(Future::isDone))) {
            for (Future<CommitMarker> published : inFlightCommits.remove()) {
                loads.add(executor.submitLoadWait(CommitExecutor.awaitResult(published)));
            }
        }
    }
}
