package dev.sluice.druid.sink.committable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.common.testing.SqlRunner;
import dev.sluice.druid.client.model.Granularity;
import dev.sluice.druid.client.model.Interval;
import dev.sluice.druid.sink.CommitConfig;
import dev.sluice.druid.sink.DruidSinkConfig;
import dev.sluice.druid.sink.SinkFixtures;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.operators.testutils.MockEnvironment;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessageTypeInfo;
import org.apache.flink.streaming.api.connector.sink2.CommittableSummary;
import org.apache.flink.streaming.api.connector.sink2.CommittableWithLineage;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The pre-commit operator in Flink's test harness. */
class CommittableAggregatorOperatorTest {
    private final JobID jobId = new JobID();
    private final DruidSinkConfig config = createConfig(Map.of());
    private final List<OperatorHarness> operators = new ArrayList<>();

    @AfterEach
    void closeOperators() throws Exception {
        for (OperatorHarness operator : operators) {
            operator.harness.close();
            operator.harness.getEnvironment().close();
        }
    }

    @Test
    @SuppressWarnings("deprecation")
    void testBarrierEmitsOneCommitPerDatasourceAfterASummary() throws Exception {
        OperatorHarness operator =
                new OperatorHarness(config, createCheckpointedConfig(config), null);
        operator.addResult("a", "x", 1).addResult("b", "y", 1).addResult("c", "x", 1);
        assertThat(operator.getCommittables()).isEmpty();

        operator.takeSnapshot(1);
        operator.takeSnapshot(2);

        assertThat(operator.getResultIds()).containsExactly(List.of("a", "c"), List.of("b"));
        assertThat(operator.harness.extractOutputValues())
                .hasSize(3)
                .allMatch(message -> message.getCheckpointIdOrEOI() == 1)
                .first()
                .isInstanceOfSatisfying(
                        CommittableSummary.class,
                        summary -> assertThat(summary.getNumberOfCommittables()).isEqualTo(2));
    }

    @Test
    void testEndOfInputAfterRestoreEmitsOnlyNewResults() throws Exception {
        CommitConfig commitConfig = createCheckpointedConfig(config);
        OperatorHarness operator =
                new OperatorHarness(config, commitConfig, null).addResult("a", "x", 7);
        OperatorSubtaskState state = operator.takeSnapshot(7);
        OperatorHarness restored =
                new OperatorHarness(config, commitConfig, state).addResult("b", "x", 8);

        restored.harness.endInput();

        assertThat(restored.getResultIds()).containsExactly(List.of("b"));
        assertThat(restored.getCommittables().getFirst().getId())
                .isNotEqualTo(operator.getCommittables().getFirst().getId());
    }

    /** Flink 1.20.2 and 2.1.0 would never commit a higher id, since no checkpoint has completed. */
    @Test
    @SuppressWarnings("deprecation")
    void testFinalCommitAfterSavepointsHasCheckpointIdZero() throws Exception {
        OperatorHarness operator =
                new OperatorHarness(config, SinkFixtures.createCommitConfig(config), null)
                        .addResult("a", "x", 1);
        operator.takeSnapshot(1);

        operator.harness.endInput();

        assertThat(operator.harness.extractOutputValues())
                .map(message -> message.getCheckpointIdOrEOI())
                .containsExactly(0L, 0L);
    }

    @Test
    void testSavepointsDoNotSplitTheCommitOfABoundedJob() throws Exception {
        CommitConfig commitConfig = SinkFixtures.createCommitConfig(config);
        OperatorHarness operator =
                new OperatorHarness(config, commitConfig, null).addResult("a", "x", 1);
        operator.takeSnapshot(1);
        operator.addResult("b", "x", 2).takeSnapshot(2);
        operator.harness.notifyOfCompletedCheckpoint(2);
        operator.addResult("c", "x", 3).harness.endInput();
        OperatorHarness rerun =
                new OperatorHarness(config, commitConfig, null).addResult("d", "x", 1);
        rerun.harness.endInput();

        assertThat(operator.getResultIds()).containsExactly(List.of("a", "b", "c"));
        assertThat(rerun.getCommittables().getFirst().getId())
                .isEqualTo(operator.getCommittables().getFirst().getId());
    }

    /** Without periodic checkpointing, Flink does not align barriers. */
    @Test
    void testRestoreHasExactlyTheResultsBeforeTheBarrier() throws Exception {
        CommitConfig commitConfig = SinkFixtures.createCommitConfig(config);
        OperatorHarness operator =
                new OperatorHarness(config, commitConfig, null)
                        .addResult("a", "x", 1)
                        .addResult("b", "x", 2)
                        .addResult("c", "x", Long.MAX_VALUE);
        OperatorSubtaskState state = operator.takeSnapshot(1);
        operator.harness.endInput();
        OperatorHarness restored = new OperatorHarness(config, commitConfig, state);
        restored.harness.endInput();

        assertThat(operator.getResultIds()).containsExactly(List.of("a", "b", "c"));
        assertThat(restored.getResultIds()).containsExactly(List.of("a", "c"));
        assertThat(restored.getCommittables().getFirst().getId())
                .isEqualTo(operator.getCommittables().getFirst().getId());
    }

    @Test
    void testRestoredResultsKeepTheirModeAndSchema() throws Exception {
        OperatorSubtaskState state = takeSavepointOfBoundedJob();
        for (Map<String, String> options :
                List.of(Map.of("sink.staging-path", "/s"), Map.of("segment-granularity", "hour"))) {
            DruidSinkConfig changed = createConfig(options);
            CommitConfig commitConfig = SinkFixtures.createCommitConfig(changed);
            OperatorSubtaskState secondState =
                    new OperatorHarness(changed, commitConfig, state)
                            .addResult("b", "x", 2)
                            .takeSnapshot(2);
            OperatorHarness restored =
                    new OperatorHarness(changed, commitConfig, secondState).addResult("c", "x", 3);
            restored.harness.endInput();

            assertThat(restored.getResultIds()).containsExactly(List.of("a"), List.of("b", "c"));
            assertThat(restored.getCommittables())
                    .map(committable -> committable.getIngestionMode() + committable.getSchema())
                    .containsExactly(
                            config.getIngestionMode() + config.getSchemaConfig().getSchema(),
                            changed.getIngestionMode() + changed.getSchemaConfig().getSchema());
        }
    }

    @Test
    void testRestoreWithCheckpointingEmitsRestoredResultsOnce() throws Exception {
        CommitConfig commitConfig = createCheckpointedConfig(config);
        OperatorHarness operator =
                new OperatorHarness(config, commitConfig, takeSavepointOfBoundedJob());
        OperatorHarness restored =
                new OperatorHarness(config, commitConfig, operator.takeSnapshot(2));
        restored.harness.endInput();

        assertThat(operator.getResultIds()).containsExactly(List.of("a"));
        assertThat(restored.getCommittables()).isEmpty();
    }

    @Test
    void testRestoreIntoAJobThatNeverCommitsIsRejected() throws Exception {
        OperatorSubtaskState state = takeSavepointOfBoundedJob();
        CommitConfig unbounded =
                new CommitConfig(
                        config,
                        SqlRunner.createEnvironment()
                                .fromSource(
                                        new UnboundedSource(),
                                        WatermarkStrategy.noWatermarks(),
                                        "source"));

        assertThatThrownBy(() -> new OperatorHarness(config, unbounded, state))
                .hasStackTraceContaining("'execution.checkpointing.interval'");
    }

    @Test
    void testPendingSizeCountsResultsUntilTheirCheckpointCompletes() throws Exception {
        DruidSinkConfig limited = createConfig(Map.of("sink.inline.max-pending-size", "25 b"));
        OperatorHarness operator =
                new OperatorHarness(limited, createCheckpointedConfig(limited), null);
        operator.addResult("a", "x", 1).takeSnapshot(1);
        operator.addResult("b", "x", 2).takeSnapshot(2);
        operator.harness.notifyOfCompletedCheckpoint(1);
        operator.addResult("c", "x", 3);

        assertThatThrownBy(() -> operator.addResult("d", "x", 3))
                .hasStackTraceContaining("'sink.inline.max-pending-size'");
    }

    private OperatorSubtaskState takeSavepointOfBoundedJob() throws Exception {
        return new OperatorHarness(config, SinkFixtures.createCommitConfig(config), null)
                .addResult("a", "x", 1)
                .takeSnapshot(1);
    }

    private static DruidSinkConfig createConfig(Map<String, String> extraOptions) {
        Map<String, String> options = new HashMap<>(Map.of("url", "localhost", "datasource", "d"));
        options.putAll(extraOptions);
        return SinkFixtures.createConfig(SinkFixtures.IDS, options, false);
    }

    private static CommitConfig createCheckpointedConfig(DruidSinkConfig config) {
        StreamExecutionEnvironment job =
                SqlRunner.createEnvironment(
                        "execution.checkpointing.interval",
                        "1 s",
                        "execution.checkpointing.dir",
                        "file:///checkpoints");
        return new CommitConfig(config, job.fromSequence(0, 1));
    }

    private static final class UnboundedSource extends NumberSequenceSource {
        private static final long serialVersionUID = 1L;

        UnboundedSource() {
            super(0, 1);
        }

        @Override
        public Boundedness getBoundedness() {
            return Boundedness.CONTINUOUS_UNBOUNDED;
        }
    }

    /** One attempt of the operator. */
    private final class OperatorHarness {
        final OneInputStreamOperatorTestHarness<
                        CommittableMessage<DruidWriteResult>, CommittableMessage<DruidCommittable>>
                harness;

        OperatorHarness(
                DruidSinkConfig sinkConfig,
                CommitConfig commitConfig,
                @Nullable OperatorSubtaskState state)
                throws Exception {
            harness =
                    new OneInputStreamOperatorTestHarness<>(
                            new CommittableAggregatorOperator(sinkConfig, commitConfig),
                            MockEnvironment.builder().setJobID(jobId).build());
            operators.add(this);
            harness.setup(
                    CommittableMessageTypeInfo.of(DruidCommittableSerializer::new)
                            .createSerializer(new SerializerConfigImpl()));
            if (state != null) {
                harness.initializeState(state);
            }
            harness.open();
        }

        /** Adds a write result of 10 bytes, which a writer emitted for {@code checkpointId}. */
        OperatorHarness addResult(String id, String datasource, long checkpointId)
                throws Exception {
            DruidWriteResult result =
                    new DruidWriteResult(
                            id,
                            datasource,
                            1,
                            10,
                            0,
                            List.of(new Interval(0, 1)),
                            Granularity.DAY,
                            ChunkPayload.inMemory(new byte[10]));
            harness.processElement(new CommittableSummary<>(0, 1, checkpointId, 1, 1, 0), 0);
            harness.processElement(new CommittableWithLineage<>(result, checkpointId, 0), 0);
            return this;
        }

        OperatorSubtaskState takeSnapshot(long checkpointId) throws Exception {
            harness.prepareSnapshotPreBarrier(checkpointId);
            return harness.snapshot(checkpointId, 0);
        }

        List<DruidCommittable> getCommittables() {
            List<DruidCommittable> committables = new ArrayList<>();
            for (CommittableMessage<DruidCommittable> message : harness.extractOutputValues()) {
                if (message instanceof CommittableWithLineage<DruidCommittable> withLineage) {
                    committables.add(withLineage.getCommittable());
                }
            }
            return committables;
        }

        List<List<String>> getResultIds() {
            return getCommittables().stream()
                    .map(committable ->
                            committable.getResults().stream().map(DruidWriteResult::getId).toList())
                    .toList();
        }
    }
}
