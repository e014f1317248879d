package dev.sluice.common.sink.writer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.config.OptionReader;
import dev.sluice.common.config.SinkOptions;
import dev.sluice.common.converter.ToRowDataConverter;
import dev.sluice.common.sink.InvalidRowHandler;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.TaskInfoImpl;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.streaming.runtime.tasks.StreamTaskActionExecutor;
import org.apache.flink.streaming.runtime.tasks.TestProcessingTimeService;
import org.apache.flink.streaming.runtime.tasks.mailbox.MailboxExecutorImpl;
import org.apache.flink.streaming.runtime.tasks.mailbox.TaskMailboxImpl;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.RowType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Drives the writer with a manual clock; the test thread is the task thread. */
class KeyOrderedSinkWriterTimerTest {
    private static final long INTERVAL_MILLIS = 100;

    private final TestProcessingTimeService clock = new TestProcessingTimeService();
    private final MailboxExecutor mailbox =
            new MailboxExecutorImpl(new TaskMailboxImpl(), 0, StreamTaskActionExecutor.IMMEDIATE);
    private final RecordingBackend backend = new RecordingBackend();
    private SinkWriter<RowData> writer;

    @BeforeEach
    void openWriter() throws Exception {
        clock.setCurrentTime(0);
        WriterConfig settings =
                new WriterConfig(
                        OptionReader.of(Map.of(), List.of()),
                        SinkOptions.createMaxRowsOption(10),
                        SinkOptions.createMaxSizeOption(MemorySize.ofMebiBytes(1)),
                        SinkOptions.createIntervalOption(Duration.ofMillis(INTERVAL_MILLIS)),
                        SinkOptions.createConcurrencyOption(2));
        writer =
                KeyOrderedSinkWriter.open(
                        ToRowDataConverter.identity(RowType.of(new IntType())),
                        backend,
                        settings,
                        createContext());
    }

    @AfterEach
    void closeWriter() throws Exception {
        writer.close();
    }

    @Test
    void testBatchIsSentWhenTheIntervalEnds() throws Exception {
        write(1);
        clock.advance(INTERVAL_MILLIS - 1);
        write(2);
        clock.advance(1);
        write(3);

        assertThat(takeCall()).isEqualTo("send [1, 2]");
    }

    @Test
    void testRowsAccumulateWhileABatchIsInFlight() throws Exception {
        write(1);
        clock.advance(INTERVAL_MILLIS);
        write(2);
        clock.advance(INTERVAL_MILLIS);
        write(3);
        mailbox.yield();
        clock.advance(INTERVAL_MILLIS);

        assertThat(List.of(takeCall(), takeCall())).containsExactly("send [1]", "send [2, 3]");
    }

    @Test
    void testRequestedSyncAndLaterRowsNeedNoFurtherInput() throws Exception {
        backend.syncNeeded = true;
        write(1);
        clock.advance(INTERVAL_MILLIS);
        write(2);
        mailbox.yield();
        assertThat(List.of(takeCall(), takeCall())).containsExactly("send [1]", "sync");

        mailbox.yield();
        clock.advance(INTERVAL_MILLIS);
        assertThat(takeCall()).isEqualTo("send [2]");
    }

    @Test
    void testNoBatchIsSentDuringASync() throws Exception {
        backend.syncNeeded = true;
        backend.syncResponse = new CompletableFuture<>();
        write(1);
        clock.advance(INTERVAL_MILLIS);
        write(2);
        mailbox.yield();
        assertThat(List.of(takeCall(), takeCall())).containsExactly("send [1]", "sync");

        clock.advance(INTERVAL_MILLIS);
        backend.syncResponse.complete(null);
        write(3);
        writer.flush(false);
        assertThat(backend.calls).containsExactly("send [2, 3]", "sync");
    }

    private void write(int value) throws Exception {
        writer.write(GenericRowData.of(value), null);
    }

    private String takeCall() throws InterruptedException {
        String call = backend.calls.poll(20, TimeUnit.SECONDS);
        assertThat(call).as("the next call to the backend").isNotNull();
        return call;
    }

    private WriterInitContext createContext() {
        Map<String, Object> results =
                Map.of(
                        "getMailboxExecutor",
                        mailbox,
                        "getProcessingTimeService",
                        clock,
                        "metricGroup",
                        UnregisteredMetricsGroup.createSinkWriterMetricGroup(),
                        "getTaskInfo",
                        new TaskInfoImpl("sink", 1, 0, 1, 0));
        return (WriterInitContext)
                Proxy.newProxyInstance(
                        getClass().getClassLoader(),
                        new Class<?>[] {WriterInitContext.class},
                        (_, method, _) -> results.get(method.getName()));
    }

    private static final class RecordingBackend
            implements SinkBackend<Integer, NumberBatch>, BatchSender<NumberBatch> {
        final BlockingQueue<String> calls = new LinkedBlockingQueue<>();
        volatile boolean syncNeeded;
        volatile CompletableFuture<Void> syncResponse = CompletableFuture.completedFuture(null);

        @Override
        public void open() {}

        @Override
        public Integer extractKey(RowData row) {
            return 0;
        }

        @Override
        public NumberBatch createBatch() {
            return new NumberBatch(new ArrayList<>());
        }

        @Override
        public BatchSender<NumberBatch> createSender() {
            return this;
        }

        @Override
        public void send(NumberBatch batch) {
            calls.add("send " + batch.values());
        }

        @Override
        public boolean needsSync() {
            return syncNeeded;
        }

        @Override
        public void sync(InvalidRowHandler invalidRowHandler) {
            syncNeeded = false;
            calls.add("sync");
            syncResponse.join();
        }

        @Override
        public void close() {}
    }
}
