package dev.sluice.common.source.enumerator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.common.client.RetryPolicy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.ReaderInfo;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.connector.testutils.source.reader.TestingSplitEnumeratorContext;
import org.junit.jupiter.api.Test;

class BoundedSplitEnumeratorTest {
    private final TestingSplitEnumeratorContext<Split> context =
            new TestingSplitEnumeratorContext<>(2) {
                @Override
                public Map<Integer, Map<Integer, ReaderInfo>> registeredReadersOfAttempts() {
                    return Map.of(0, Map.of(0, new ReaderInfo(0, "host")));
                }
            };
    private final List<String> requestedCursors = new ArrayList<>();

    @Test
    void testSplitsAreDiscoveredInRoundsOnDemand() {
        BoundedSplitEnumerator<Split> enumerator =
                createEnumerator(new EnumeratorState<>(List.of(), ""));

        requestSplits(enumerator, 0, 1);
        assertThat(requestedCursors).containsExactly("");
        assertThat(enumerator.snapshotState(1).getCursor()).isEqualTo("second");

        requestSplits(enumerator, 1, 0);
        assertThat(requestedCursors).containsExactly("", "second");
        assertThat(getAssignedIds(0)).containsExactly("a");
        assertThat(getAssignedIds(1)).containsExactly("b", "c");
        assertThat(context.getSplitAssignments().get(0).hasReceivedNoMoreSplitsSignal()).isTrue();
        assertThat(context.getSplitAssignments().get(1).hasReceivedNoMoreSplitsSignal()).isFalse();
    }

    @Test
    void testRestoredEnumeratorContinuesAtItsCursor() {
        BoundedSplitEnumerator<Split> enumerator =
                createEnumerator(new EnumeratorState<>(List.of(new Split("b")), "second"));

        requestSplits(enumerator, 0, 0);

        assertThat(requestedCursors).containsExactly("second");
        assertThat(getAssignedIds(0)).containsExactly("b", "c");
    }

    @Test
    void testSplitsOfFailedReaderAreCheckpointedAndReassigned() {
        BoundedSplitEnumerator<Split> enumerator =
                createEnumerator(EnumeratorState.ofFinalSplits(List.of()));

        enumerator.addSplitsBack(List.of(new Split("a")), 0);
        assertThat(enumerator.snapshotState(1).getSplits()).containsExactly(new Split("a"));

        requestSplits(enumerator, 1);
        assertThat(getAssignedIds(1)).containsExactly("a");
        assertThat(enumerator.snapshotState(2).getSplits()).isEmpty();
    }

    @Test
    void testDiscoveryErrorFailsTheJob() {
        BoundedSplitEnumerator<Split> enumerator =
                createEnumerator(new EnumeratorState<>(List.of(), "corrupt"));

        assertThatThrownBy(() -> requestSplits(enumerator, 0))
                .hasRootCauseMessage("Unknown cursor 'corrupt'.");
    }

    private BoundedSplitEnumerator<Split> createEnumerator(EnumeratorState<Split> state) {
        context.registerReader(0, "host");
        context.registerReader(1, "host");
        return new BoundedSplitEnumerator<>(
                context, this::discoverSplits, RetryPolicy.withDefaultBackoff(0), state);
    }

    private EnumeratorState<Split> discoverSplits(String cursor, int parallelism)
            throws IOException {
        requestedCursors.add(cursor);
        return switch (cursor) {
            case "" -> new EnumeratorState<>(List.of(new Split("a"), new Split("b")), "second");
            case "second" -> EnumeratorState.ofFinalSplits(List.of(new Split("c")));
            default -> throw new IOException("Unknown cursor '" + cursor + "'.");
        };
    }

    private void requestSplits(BoundedSplitEnumerator<Split> enumerator, int... subtasks) {
        for (int subtask : subtasks) {
            enumerator.handleSplitRequest(subtask, "host");
        }
        context.triggerAllActions();
    }

    private List<String> getAssignedIds(int subtask) {
        return context.getSplitAssignments().get(subtask).getAssignedSplits().stream()
                .map(Split::splitId)
                .toList();
    }

    private record Split(String splitId) implements SourceSplit {}
}
