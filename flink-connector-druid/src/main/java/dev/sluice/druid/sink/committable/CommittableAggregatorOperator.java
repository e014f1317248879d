package dev.sluice.druid.sink.committable;

import static java.util.Objects.requireNonNull;

import dev.sluice.druid.sink.CommitConfig;
import dev.sluice.druid.sink.DruidSinkConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.CommittableSummary;
import org.apache.flink.streaming.api.connector.sink2.CommittableWithLineage;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates the results of all writers into committables before the barrier, so that the
 * checkpoint stores their ids. The committer cannot do this: Flink may distribute a checkpoint's
 * committables over several calls, and differently after a restore.
 *
 * <p>A bounded job without periodic checkpointing can take savepoints and manual checkpoints, but
 * may still restart from its first row. Its rows must remain one committable with one id, so its
 * write results are kept in this operator's state until the input ends.
 */
@Internal
public final class CommittableAggregatorOperator
        extends AbstractStreamOperator<CommittableMessage<DruidCommittable>>
        implements OneInputStreamOperator<
                        CommittableMessage<DruidWriteResult>, CommittableMessage<DruidCommittable>>,
                BoundedOneInput {
    private static final long serialVersionUID = 1L;

    private static final String STATE_NAME = "pending-commits";

    private final DruidSinkConfig sinkConfig;
    private final CommitConfig commitConfig;

    /**
     * By checkpoint id. Flink aligns barriers only for periodic exactly-once checkpoints, so a
     * write result can arrive before an earlier barrier of another writer.
     */
    private final TreeMap<Long, List<DruidWriteResult>> pendingResults = new TreeMap<>();

    /**
     * Restored with another ingestion mode or schema, so they cannot be merged with new results.
     */
    private final ArrayList<DruidCommittable> restoredCommittables = new ArrayList<>();

    /** The uncommitted bytes in memory, by checkpoint id. */
    private final TreeMap<Long, Long> pendingBytes = new TreeMap<>();

    private long lastCheckpoint = -1;
    private transient @Nullable ListState<byte[]> state;

    public CommittableAggregatorOperator(DruidSinkConfig sinkConfig, CommitConfig commitConfig) {
        this.sinkConfig = sinkConfig;
        this.commitConfig = commitConfig;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        lastCheckpoint = context.getRestoredCheckpointId().orElse(-1);
        state =
                context.getOperatorStateStore()
                        .getListState(
                                new ListStateDescriptor<>(
                                        STATE_NAME,
                                        PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO));
        for (byte[] serialized : state.get()) {
            restoreCommittable(
                    SimpleVersionedSerialization.readVersionAndDeSerialize(
                            new DruidCommittableSerializer(), serialized));
        }
    }

    // The return type of getCheckpointId(), the replacement, differs between Flink 1.20 and 2.x.
    @SuppressWarnings("deprecation")
    @Override
    public void processElement(StreamRecord<CommittableMessage<DruidWriteResult>> element) {
        if (element.getValue() instanceof CommittableWithLineage) {
            long checkpoint = element.getValue().getCheckpointIdOrEOI();
            // Flink 1.20.1 and 2.0.0 label a writer's last results with Long.MAX_VALUE.
            addResult(
                    checkpoint == Long.MAX_VALUE ? lastCheckpoint + 1 : checkpoint,
                    ((CommittableWithLineage<DruidWriteResult>) element.getValue())
                            .getCommittable());
        }
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) {
        lastCheckpoint = checkpoint;
        if (commitConfig.getTrigger() != CommitConfig.CommitTrigger.ON_END_OF_INPUT) {
            emitCommittables(checkpoint, checkpoint);
        }
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        super.snapshotState(context);
        List<DruidCommittable> committables = new ArrayList<>(restoredCommittables);
        committables.addAll(
                new CommittableAggregator(sinkConfig)
                        .aggregateCheckpoint(
                                DruidCommittable.NO_CHECKPOINT,
                                getResultsUpTo(context.getCheckpointId())));
        List<byte[]> serialized = new ArrayList<>();
        for (DruidCommittable committable : committables) {
            serialized.add(
                    SimpleVersionedSerialization.writeVersionAndSerialize(
                            new DruidCommittableSerializer(), committable));
        }
        requireNonNull(state).update(serialized);
    }

    /**
     * The last rows belong to the next checkpoint. If none will follow, they get id 0, because
     * Flink 1.20.2 and 2.1.0 then commit only up to the last completed checkpoint plus 1, and do
     * not count savepoints.
     */
    @Override
    public void endInput() {
        boolean checkpointFollows =
                commitConfig.getTrigger() != CommitConfig.CommitTrigger.ON_END_OF_INPUT;
        emitCommittables(checkpointFollows ? lastCheckpoint + 1 : 0, Long.MAX_VALUE);
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) throws Exception {
        super.notifyCheckpointComplete(checkpoint);
        pendingBytes.headMap(checkpoint, true).clear();
    }

    private void restoreCommittable(DruidCommittable committable) {
        if (!commitConfig.isCommitterActive()) {
            throw new SuppressRestartsException(
                    new IllegalStateException(
                            String.format(
                                    "The savepoint contains uncommitted rows for the datasource '%s',"
                                            + " which an unbounded job without checkpoints would never"
                                            + " commit. Set 'execution.checkpointing.interval'.",
                                    committable.getDatasource())));
        }
        if (committable.getIngestionMode() == sinkConfig.getIngestionMode()
                && committable.getSchema().equals(sinkConfig.getSchemaConfig().getSchema())) {
            committable.getResults().forEach(result -> addResult(lastCheckpoint, result));
        } else {
            restoredCommittables.add(committable);
        }
    }

    private void addResult(long checkpoint, DruidWriteResult result) {
        pendingResults.computeIfAbsent(checkpoint, key -> new ArrayList<>()).add(result);
        pendingBytes.merge(Long.MAX_VALUE, (long) result.getPayload().getBytes().length, Long::sum);
        commitConfig.checkPendingSize(
                pendingBytes.values().stream().mapToLong(Long::longValue).sum());
    }

    private List<DruidWriteResult> getResultsUpTo(long checkpoint) {
        return pendingResults.headMap(checkpoint, true).values().stream()
                .flatMap(List::stream)
                .collect(Collectors.toList());
    }

    /** Emits the results up to {@code lastResultCheckpoint} under {@code checkpoint}. */
    private void emitCommittables(long checkpoint, long lastResultCheckpoint) {
        List<DruidWriteResult> results = getResultsUpTo(lastResultCheckpoint);
        CommittableAggregator aggregator = new CommittableAggregator(sinkConfig);
        List<DruidCommittable> committables = new ArrayList<>(restoredCommittables);
        committables.addAll(
                commitConfig.getTrigger() == CommitConfig.CommitTrigger.ON_END_OF_INPUT
                        ? aggregator.aggregateRun(
                                commitConfig.getRunId()
                                        + getRuntimeContext().getJobInfo().getJobId(),
                                results)
                        : aggregator.aggregateCheckpoint(checkpoint, results));
        if (committables.isEmpty()) {
            return;
        }
        output.collect(new StreamRecord<>(createSummary(checkpoint, committables.size())));
        for (DruidCommittable committable : committables) {
            output.collect(
                    new StreamRecord<>(new CommittableWithLineage<>(committable, checkpoint, 0)));
        }
        restoredCommittables.clear();
        pendingResults.headMap(lastResultCheckpoint, true).clear();
        long emittedBytes =
                results.stream().mapToLong(result -> result.getPayload().getBytes().length).sum();
        pendingBytes.merge(Long.MAX_VALUE, -emittedBytes, Long::sum);
        pendingBytes.merge(checkpoint, emittedBytes, Long::sum);
    }

    private static CommittableMessage<DruidCommittable> createSummary(long checkpoint, int count) {
        return new CommittableSummary<>(0, 1, checkpoint, count, count, 0);
    }
}
