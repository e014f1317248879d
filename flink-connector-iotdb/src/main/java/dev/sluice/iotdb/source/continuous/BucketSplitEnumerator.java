package dev.sluice.iotdb.source.continuous;

import dev.sluice.common.source.enumerator.EnumeratorState;
import dev.sluice.iotdb.source.split.BucketSplit;
import dev.sluice.iotdb.source.split.IoTDBSplit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Assigns each bucket split to subtask {@code bucket % parallelism}. Assigned splits are
 * checkpointed by the readers.
 */
@Internal
public final class BucketSplitEnumerator
        implements SplitEnumerator<IoTDBSplit, EnumeratorState<IoTDBSplit>> {
    private static final Logger LOG = LoggerFactory.getLogger(BucketSplitEnumerator.class);

    private final SplitEnumeratorContext<IoTDBSplit> context;
    private final List<IoTDBSplit> unassignedSplits;

    public BucketSplitEnumerator(
            SplitEnumeratorContext<IoTDBSplit> context, List<IoTDBSplit> unassignedSplits) {
        this.context = context;
        this.unassignedSplits = new ArrayList<>(unassignedSplits);
    }

    public static EnumeratorState<IoTDBSplit> createInitialState() {
        List<IoTDBSplit> splits = new ArrayList<>();
        for (int bucket = 0; bucket < BucketSplit.BUCKET_COUNT; bucket++) {
            splits.add(new BucketSplit(bucket, false, new HashMap<>()));
        }
        return EnumeratorState.ofFinalSplits(splits);
    }

    @Override
    public void start() {
        context.metricGroup().setUnassignedSplitsGauge(() -> (long) unassignedSplits.size());
    }

    @Override
    public void addReader(int subtask) {
        List<IoTDBSplit> assignedSplits =
                unassignedSplits.stream()
                        .filter(split ->
                                split.castTo(BucketSplit.class).getBucket()
                                                % context.currentParallelism()
                                        == subtask)
                        .collect(Collectors.toList());
        if (!assignedSplits.isEmpty()) {
            unassignedSplits.removeAll(assignedSplits);
            LOG.info(
                    "Assigning {} splits to subtask {}: {}",
                    assignedSplits.size(),
                    subtask,
                    assignedSplits);
            context.assignSplits(new SplitsAssignment<>(Map.of(subtask, assignedSplits)));
        }
        // Tells a reader without a bucket that it must not hold the watermark back.
        context.signalNoMoreSplits(subtask);
    }

    @Override
    public void addSplitsBack(List<IoTDBSplit> splits, int subtask) {
        unassignedSplits.addAll(splits);
    }

    @Override
    public void handleSplitRequest(int subtask, @Nullable String host) {
        // Readers do not request splits.
    }

    @Override
    public EnumeratorState<IoTDBSplit> snapshotState(long checkpointId) {
        return EnumeratorState.ofFinalSplits(unassignedSplits);
    }

    @Override
    public void close() {
        // Holds no resource.
    }
}
