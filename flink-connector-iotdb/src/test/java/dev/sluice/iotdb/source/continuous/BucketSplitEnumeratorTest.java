package dev.sluice.iotdb.source.continuous;

import static dev.sluice.iotdb.source.continuous.ContinuousReaderHarness.createSplits;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.iotdb.source.split.DeviceSplit;
import dev.sluice.iotdb.source.split.IoTDBSplit;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.apache.flink.connector.testutils.source.reader.TestingSplitEnumeratorContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BucketSplitEnumeratorTest {
    private final List<IoTDBSplit> splits = createSplits(false);
    private TestingSplitEnumeratorContext<IoTDBSplit> context;
    private BucketSplitEnumerator enumerator;

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 128, 130})
    void testAssignsEachSplitOnceAndEvenly(int parallelism) {
        startEnumerator(parallelism, splits);
        List<IoTDBSplit> assignedSplits = new ArrayList<>();
        for (int subtask = 0; subtask < parallelism; subtask++) {
            List<IoTDBSplit> assignment = registerReader(subtask);
            assertThat(assignment.size() - splits.size() / parallelism).isBetween(0, 1);
            assertThat(context.getSplitAssignments().get(subtask).hasReceivedNoMoreSplitsSignal())
                    .isTrue();
            assignedSplits.addAll(assignment);
        }

        assertThat(assignedSplits).containsExactlyInAnyOrderElementsOf(splits);
        assertThat(enumerator.snapshotState(1).getSplits()).isEmpty();
    }

    @Test
    void testRestoreWithOtherParallelismAssignsOnlyUnassignedSplits() {
        startEnumerator(2, splits);
        List<IoTDBSplit> assignedSplits = new ArrayList<>(registerReader(0));

        startEnumerator(3, enumerator.snapshotState(1).getSplits());
        for (int subtask = 0; subtask < 3; subtask++) {
            assignedSplits.addAll(registerReader(subtask));
        }

        assertThat(assignedSplits).containsExactlyInAnyOrderElementsOf(splits);
    }

    @Test
    void testReturnedSplitsAreCheckpointedAndAssignedToRestartedReader() {
        startEnumerator(2, splits);
        registerReader(0);
        List<IoTDBSplit> assignment = registerReader(1);
        context.getSplitAssignments().clear();

        enumerator.addSplitsBack(assignment, 1);

        assertThat(enumerator.snapshotState(1).getSplits()).isEqualTo(assignment);
        assertThat(registerReader(0)).isEmpty();
        assertThat(registerReader(1)).isEqualTo(assignment);
    }

    @Test
    void testSnapshotIsNotChangedByLaterAssignment() {
        startEnumerator(1, splits);
        List<IoTDBSplit> snapshot = enumerator.snapshotState(1).getSplits();

        registerReader(0);

        assertThat(snapshot).isEqualTo(splits);
    }

    @Test
    void testStateOfBoundedScanIsRejected() {
        startEnumerator(1, List.of(new DeviceSplit("d", "", new TreeMap<>(), 0)));

        assertThatThrownBy(() -> registerReader(0)).hasMessageContaining("'scan.mode'");
    }

    private void startEnumerator(int parallelism, List<IoTDBSplit> unassignedSplits) {
        context = new TestingSplitEnumeratorContext<>(parallelism);
        enumerator = new BucketSplitEnumerator(context, unassignedSplits);
        enumerator.start();
    }

    private List<IoTDBSplit> registerReader(int subtask) {
        if (!context.registeredReaders().containsKey(subtask)) {
            context.registerReader(subtask, "localhost");
        }
        enumerator.addReader(subtask);
        return List.copyOf(context.getSplitAssignments().get(subtask).getAssignedSplits());
    }
}
