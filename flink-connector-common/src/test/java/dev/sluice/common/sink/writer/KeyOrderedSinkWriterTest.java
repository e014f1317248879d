package dev.sluice.common.sink.writer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.Getter;
import dev.sluice.common.client.InvalidRowException;
import dev.sluice.common.client.RetriableException;
import dev.sluice.common.config.OptionReader;
import dev.sluice.common.config.SinkOptions;
import dev.sluice.common.converter.GetterRowConverter;
import dev.sluice.common.converter.ToRowDataConverter;
import dev.sluice.common.sink.CompatibleSink;
import dev.sluice.common.sink.InvalidRowHandler;
import dev.sluice.common.testing.SqlRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the writer in real Flink jobs, against an in-memory backend with injected errors. */
class KeyOrderedSinkWriterTest {
    private static final int KEYS = 16;
    private static final int ROW_BYTES = 100;
    private static final RowType TYPE =
            RowType.of(new LogicalType[] {new BigIntType()}, new String[] {"n"});

    /** The embedded job runs in this JVM. */
    private static InMemoryBackend backend;

    @BeforeEach
    void createBackend() {
        backend = new InMemoryBackend();
    }

    @Test
    void testRetriesKeepKeyOrderAndBufferLimit() throws Exception {
        Random random = new Random(1);
        backend.errorInjector =
                rows -> random.nextInt(4) == 0 ? new RetriableException("busy") : null;

        run(20_000, "sink.buffer-flush.max-size", "5000", "sink.retry.backoff", "0");

        for (int key = 0; key < KEYS; key++) {
            assertThat(backend.rows.get(key))
                    .isEqualTo(
                            LongStream.iterate(key, n -> n < 20_000, n -> n + KEYS)
                                    .boxed()
                                    .toList());
        }
        assertThat(backend.maxBufferedRowCount.get())
                .isBetween(50L, 2 * 3 * 5_000L / ROW_BYTES + 1);
        assertThat(backend.syncedRows).isEqualTo(20_000);
    }

    @Test
    void testInvalidRowIsIsolatedAsDeadLetter(@TempDir Path deadLetters) throws Exception {
        backend.errorInjector =
                rows -> rows.contains(7L) ? new InvalidRowException("Seven is \"unlucky\".") : null;

        run(100, "sink.on-error", "skip", "sink.dead-letter-path", deadLetters.toString());

        assertThat(backend.rows.values().stream().flatMap(List::stream))
                .hasSize(99)
                .doesNotContain(7L)
                .doesNotHaveDuplicates();
        try (Stream<Path> files = Files.list(deadLetters)) {
            assertThat(Files.readString(files.findAny().orElseThrow()))
                    .matches(
                            "\\{\"skippedAt\":\"[^\"]+\",\\Q\"reason\":\"Seven is \\\"unlucky\\\".\",\"row\":{\"n\":7}}\\E\n");
        }
    }

    @Test
    void testInvalidRowFailsTheJobBeforeLaterRows() {
        backend.errorInjector = rows -> rows.contains(23L) ? new InvalidRowException("No.") : null;

        assertThat(
                        SqlRunner.getRootCauseMessage(
                                () -> run(1_000, "sink.buffer-flush.max-rows", "2")))
                .startsWith("Cannot write the row (n=23): No.");
        assertThat(backend.rows.get(7)).containsExactly(7L);
    }

    private static void run(long rows, String... settings) throws Exception {
        Map<String, String> rawOptions = new HashMap<>();
        for (int i = 0; i < settings.length; i += 2) {
            rawOptions.put(settings[i], settings[i + 1]);
        }
        ConfigOption<Integer> maxRows = SinkOptions.createMaxRowsOption(1_000);
        ConfigOption<MemorySize> maxSize =
                SinkOptions.createMaxSizeOption(MemorySize.ofMebiBytes(1));
        List<ConfigOption<?>> knownOptions = new ArrayList<>(SinkOptions.ALL);
        knownOptions.addAll(List.of(maxRows, maxSize));
        WriterConfig writerConfig =
                new WriterConfig(
                        OptionReader.of(rawOptions, knownOptions),
                        maxRows,
                        maxSize,
                        SinkOptions.createIntervalOption(Duration.ofMillis(1)),
                        SinkOptions.createConcurrencyOption(3));
        ToRowDataConverter<Long> converter =
                new GetterRowConverter<>(TYPE, List.<Getter<Long, ?>>of(n -> n), null);
        StreamExecutionEnvironment env = SqlRunner.createEnvironment("parallelism.default", "1");
        env.fromSequence(0, rows - 1)
                .sinkTo(
                        (CompatibleSink<Long>)
                                context ->
                                        KeyOrderedSinkWriter.open(
                                                converter, backend, writerConfig, context));
        env.execute();
    }

    private record Numbers(List<Long> values) implements Batch<Integer, Numbers> {
        @Override
        public void add(Integer key, RowData row) {
            values.add(row.getLong(0));
            backend.maxBufferedRowCount.accumulateAndGet(
                    backend.buffered.incrementAndGet(), Math::max);
        }

        @Override
        public int getRowCount() {
            return values.size();
        }

        @Override
        public long getSizeInBytes() {
            return (long) ROW_BYTES * values.size();
        }

        @Override
        public Numbers slice(int from, int to) {
            return new Numbers(values.subList(from, to));
        }

        @Override
        public Map<String, Object> describe(int row) {
            return Map.of("n", values.get(row));
        }
    }

    private static final class InMemoryBackend
            implements SinkBackend<Integer, Numbers>, BatchSender<Numbers> {
        final Map<Integer, List<Long>> rows = new HashMap<>();
        final AtomicLong buffered = new AtomicLong();
        final AtomicLong maxBufferedRowCount = new AtomicLong();
        Function<List<Long>, IOException> errorInjector;
        long syncedRows;

        @Override
        public void open() {
            rows.clear();
        }

        @Override
        public Integer extractKey(RowData row) {
            return (int) (row.getLong(0) % KEYS);
        }

        @Override
        public Numbers createBatch() {
            return new Numbers(new ArrayList<>());
        }

        @Override
        public BatchSender<Numbers> createSender() {
            return this;
        }

        @Override
        public synchronized void send(Numbers batch) throws IOException {
            LockSupport.parkNanos(200_000);
            IOException error = errorInjector.apply(batch.values);
            if (error != null) {
                throw error;
            }
            batch.values.forEach(
                    n -> rows.computeIfAbsent((int) (n % KEYS), key -> new ArrayList<>()).add(n));
            buffered.addAndGet(-batch.getRowCount());
        }

        @Override
        public synchronized void sync(InvalidRowHandler invalidRowHandler) {
            syncedRows = rows.values().stream().mapToInt(List::size).sum();
        }

        @Override
        public void close() {
            // The test still looks at the rows.
        }
    }
}
