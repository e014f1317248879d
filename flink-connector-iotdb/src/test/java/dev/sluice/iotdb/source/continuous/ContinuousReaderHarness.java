package dev.sluice.iotdb.source.continuous;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.iotdb.source.split.BucketSplit;
import dev.sluice.iotdb.source.split.IoTDBSplit;
import dev.sluice.iotdb.source.split.IoTDBSplitSerializer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.testutils.source.reader.TestingReaderContext;
import org.apache.flink.connector.testutils.source.reader.TestingReaderOutput;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.SimpleCounter;
import org.apache.flink.metrics.groups.OperatorIOMetricGroup;
import org.apache.flink.metrics.groups.OperatorMetricGroup;
import org.apache.flink.metrics.groups.SourceReaderMetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.runtime.metrics.groups.InternalSourceReaderMetricGroup;
import org.apache.flink.runtime.metrics.groups.UnregisteredMetricGroups;

/** Runs one continuous reader on the test thread, and records its output. */
final class ContinuousReaderHarness<T> implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    final SourceReader<T, IoTDBSplit> reader;
    final SourceReaderMetricGroup metrics;
    final List<T> rows = new ArrayList<>();
    long watermark = Long.MIN_VALUE;
    boolean idle;

    private final Map<String, Counter> counters = new HashMap<>();
    private final ReaderOutput<T> output = new RecordingOutput();

    ContinuousReaderHarness(Source<T, IoTDBSplit, ?> source, int attemptNumber) throws Exception {
        metrics = InternalSourceReaderMetricGroup.wrap(new RecordingMetricGroup(attemptNumber));
        reader = source.createReader(new TestingReaderContext(new Configuration(), metrics));
        reader.start();
    }

    /** Starts a reader in its first attempt, with {@code splits} as its whole assignment. */
    static <T> ContinuousReaderHarness<T> start(
            Source<T, IoTDBSplit, ?> source, List<IoTDBSplit> splits) throws Exception {
        ContinuousReaderHarness<T> harness = new ContinuousReaderHarness<>(source, 0);
        harness.assignSplits(splits);
        return harness;
    }

    static List<IoTDBSplit> createSplits(boolean started) {
        return IntStream.range(0, BucketSplit.BUCKET_COUNT)
                .<IoTDBSplit>mapToObj(bucket -> new BucketSplit(bucket, started, new HashMap<>()))
                .toList();
    }

    /** Passes the splits through their serializer, as a restore does. */
    void assignSplits(List<IoTDBSplit> splits) throws Exception {
        IoTDBSplitSerializer serializer = new IoTDBSplitSerializer();
        List<IoTDBSplit> restored = new ArrayList<>();
        for (IoTDBSplit split : splits) {
            restored.add(serializer.deserialize(1, serializer.serialize(split)));
        }
        if (!restored.isEmpty()) {
            reader.addSplits(restored);
        }
        reader.notifyNoMoreSplits();
    }

    long getCount(String counterName) {
        return counters.get(counterName).getCount();
    }

    /** Removes and returns all emitted rows, once there are at least {@code rowCount}. */
    List<T> takeRows(int rowCount) throws Exception {
        pollUntil(() -> rows.size() >= rowCount);
        List<T> taken = List.copyOf(rows);
        rows.clear();
        return taken;
    }

    void pollFor(Duration duration) throws Exception {
        long startNanos = System.nanoTime();
        pollUntil(() -> System.nanoTime() - startNanos > duration.toNanos());
    }

    void pollUntil(BooleanSupplier condition) throws Exception {
        long startNanos = System.nanoTime();
        while (!condition.getAsBoolean()) {
            assertThat(Duration.ofNanos(System.nanoTime() - startNanos))
                    .as("wait time, with rows %s and watermark %d", rows, watermark)
                    .isLessThan(TIMEOUT);
            InputStatus status = reader.pollNext(output);
            assertThat(status).isNotEqualTo(InputStatus.END_OF_INPUT);
            if (status == InputStatus.NOTHING_AVAILABLE) {
                TimeUnit.MILLISECONDS.sleep(10);
            }
        }
    }

    @Override
    public void close() {
        try {
            reader.close();
        } catch (Exception e) {
            throw new AssertionError("Closing the reader failed.", e);
        }
    }

    private final class RecordingMetricGroup extends UnregisteredMetricsGroup
            implements OperatorMetricGroup {
        private final OperatorIOMetricGroup ioMetrics =
                UnregisteredMetricGroups.createUnregisteredOperatorMetricGroup().getIOMetricGroup();
        private final int attemptNumber;

        RecordingMetricGroup(int attemptNumber) {
            this.attemptNumber = attemptNumber;
        }

        @Override
        public Counter counter(String name) {
            return counters.computeIfAbsent(name, _ -> new SimpleCounter());
        }

        @Override
        public Map<String, String> getAllVariables() {
            return Map.of("<task_attempt_num>", String.valueOf(attemptNumber));
        }

        @Override
        public OperatorIOMetricGroup getIOMetricGroup() {
            return ioMetrics;
        }
    }

    private final class RecordingOutput implements ReaderOutput<T> {
        @Override
        public void collect(T row) {
            throw new AssertionError("Row " + row + " has no timestamp.");
        }

        @Override
        public void collect(T row, long timestamp) {
            rows.add(row);
        }

        @Override
        public void emitWatermark(Watermark emitted) {
            watermark = emitted.getTimestamp();
            idle = false;
        }

        @Override
        public void markIdle() {
            idle = true;
        }

        @Override
        public void markActive() {
            idle = false;
        }

        /** Discards its input: only the main output carries a reader-wide watermark. */
        @Override
        public SourceOutput<T> createOutputForSplit(String splitId) {
            return new TestingReaderOutput<>();
        }

        @Override
        public void releaseOutputForSplit(String splitId) {
            throw new AssertionError("Split " + splitId + " finished.");
        }
    }
}
