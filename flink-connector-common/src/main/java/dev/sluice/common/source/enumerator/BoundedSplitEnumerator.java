package dev.sluice.common.source.enumerator;

import dev.sluice.common.client.RetryPolicy;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.util.FlinkRuntimeException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Assigns one split for each request, so that faster readers process more splits. */
@Internal
public final class BoundedSplitEnumerator<S extends SourceSplit>
        implements SplitEnumerator<S, EnumeratorState<S>> {
    private static final Logger LOG = LoggerFactory.getLogger(BoundedSplitEnumerator.class);

    private final SplitEnumeratorContext<S> context;
    private final SplitDiscoverer<S> discoverer;
    private final RetryPolicy retryPolicy;
    private final Deque<S> unassignedSplits;
    private final Set<Integer> readersAwaitingSplit = new LinkedHashSet<>();
    private @Nullable String cursor;
    private boolean discoveryInProgress;
    private boolean serverResponded;

    public BoundedSplitEnumerator(
            SplitEnumeratorContext<S> context,
            SplitDiscoverer<S> discoverer,
            RetryPolicy retryPolicy,
            EnumeratorState<S> state) {
        this.context = context;
        this.discoverer = discoverer;
        this.retryPolicy = retryPolicy;
        this.unassignedSplits = new ArrayDeque<>(state.getSplits());
        this.cursor = state.getCursor();
        this.serverResponded = !"".equals(cursor);
    }

    @Override
    public void start() {
        context.metricGroup().setUnassignedSplitsGauge(() -> (long) unassignedSplits.size());
    }

    @Override
    public void addReader(int subtask) {
        // Readers request splits when they are ready.
    }

    @Override
    public void handleSplitRequest(int subtask, @Nullable String host) {
        readersAwaitingSplit.add(subtask);
        assignPendingSplits();
    }

    @Override
    public void addSplitsBack(List<S> splits, int subtask) {
        LOG.debug("Reader {} returned {} splits", subtask, splits.size());
        readersAwaitingSplit.remove(subtask);
        unassignedSplits.addAll(splits);
        assignPendingSplits();
    }

    @Override
    public EnumeratorState<S> snapshotState(long checkpointId) {
        return new EnumeratorState<>(unassignedSplits, cursor);
    }

    @Override
    public void close() {
        // The discoverer holds no resources between calls.
    }

    private void assignPendingSplits() {
        readersAwaitingSplit.retainAll(context.registeredReaders().keySet());
        for (Iterator<Integer> readers = readersAwaitingSplit.iterator();
                readers.hasNext();
                readers.remove()) {
            int reader = readers.next();
            if (!unassignedSplits.isEmpty()) {
                S split = unassignedSplits.remove();
                LOG.info("Assigning split {} to reader {}", split.splitId(), reader);
                context.assignSplit(split, reader);
            } else if (cursor == null) {
                LOG.debug("Signalling no more splits to reader {}", reader);
                context.signalNoMoreSplits(reader);
            } else {
                startDiscovery(cursor);
                return;
            }
        }
    }

    private void startDiscovery(String from) {
        if (discoveryInProgress) {
            return;
        }
        discoveryInProgress = true;
        int parallelism = context.currentParallelism();
        RetryPolicy policy =
                serverResponded || isRestart() ? retryPolicy : retryPolicy.forInitialConnection();
        context.callAsync(
                () -> policy.call(() -> discoverer.discoverSplits(from, parallelism), () -> {}),
                (discovered, error) -> {
                    if (error != null) {
                        throw new FlinkRuntimeException(error.getMessage(), error);
                    }
                    discoveryInProgress = false;
                    serverResponded = true;
                    LOG.info("Discovered {} splits", discovered.getSplits().size());
                    unassignedSplits.addAll(discovered.getSplits());
                    cursor = discovered.getCursor();
                    assignPendingSplits();
                });
    }

    private boolean isRestart() {
        return context.registeredReadersOfAttempts().values().stream()
                .flatMap(readers -> readers.keySet().stream())
                .anyMatch(attemptNumber -> attemptNumber > 0);
    }
}
