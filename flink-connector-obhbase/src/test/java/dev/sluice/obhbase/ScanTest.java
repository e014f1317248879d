package dev.sluice.obhbase;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.testing.SqlRunner;
import dev.sluice.servers.Polling;
import dev.sluice.servers.obhbase.FakeTable;
import dev.sluice.servers.obhbase.InjectedFault;
import dev.sluice.servers.obhbase.ObError;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Splits, resuming and push-down. */
class ScanTest {
    private static final int ROW_COUNT = 600;
    @AutoClose private static FakeBackend backend = new FakeBackend("4.3.5.3");

    @AfterEach
    void resetFaults() {
        backend.server.injectFaults(() -> InjectedFault.NONE);
        backend.server.setDelay(Duration.ZERO);
    }

    /** Creates rows that have the family f, the family g or both, and returns them as text. */
    private static List<String> populateTable(String layout) throws Exception {
        FakeTable table = backend.server.createTable("t", "f", "g");
        switch (layout) {
            case "range" -> table.withRangePartitions("k200", "k400").inTableGroup();
            case "hash" -> table.withHashPartitions(7).inTableGroup();
            default -> table.withHashPartitions(7);
        }
        List<String> cells = new ArrayList<>();
        List<String> rows = new ArrayList<>();
        for (int i = 0; i < ROW_COUNT; i++) {
            String key = "k%03d".formatted(i);
            if (i % 3 != 0) {
                cells.add(key + " f:x x");
            }
            if (i % 3 != 1) {
                cells.add(key + " g:y y");
            }
            rows.add(key + " " + (i % 3 != 0 ? "x" : null) + " " + (i % 3 != 1 ? "y" : null));
        }
        backend.putCells("t", cells.toArray(String[]::new));
        return rows;
    }

    private static DataStream<String> createScanStream(SqlRunner sql) {
        ObHBaseSource<String> source =
                backend.configureConnection(ObHBaseSource.builder())
                        .table("t")
                        .rowKey("{k}")
                        .column("k", String.class)
                        .column("f:x", String.class)
                        .column("g:y", String.class)
                        .fetchSize(20)
                        .build(
                                row ->
                                        row.get("k", String.class)
                                                + " "
                                                + row.get("f:x", String.class)
                                                + " "
                                                + row.get("g:y", String.class),
                                Types.STRING);
        return sql.getStreamEnvironment().fromSource(source, WatermarkStrategy.noWatermarks(), "t");
    }

    @ParameterizedTest
    @ValueSource(strings = {"range", "hash", "hash without a table group"})
    void testScanResumesAfterFaultsAndExpiredSessions(String layout) throws Exception {
        List<String> rows = populateTable(layout);
        long before = backend.server.getRequestCount();
        backend.server.injectFaults(() -> {
            long request = backend.server.getRequestCount() - before;
            if (request == 12) {
                backend.server.expireScans();
            }
            return request == 30
                    ? new InjectedFault(InjectedFault.Kind.FAIL_AFTER_RUNNING, ObError.TIMEOUT)
                    : InjectedFault.NONE;
        });

        assertThat(createScanStream(new SqlRunner()).executeAndCollect(2 * ROW_COUNT))
                .containsExactlyInAnyOrderElementsOf(rows);
        assertThat(backend.server.getRequestCount() - before).isGreaterThan(30);
    }

    @ParameterizedTest
    @ValueSource(strings = {"range", "hash", "hash without a table group"})
    void testScanResumesFromCheckpointExactlyOnce(String layout) throws Exception {
        List<String> rows = populateTable(layout);
        FailOnce.FAILED.set(false);
        SqlRunner sql =
                new SqlRunner(
                        "execution.checkpointing.interval", "20 ms",
                        "restart-strategy.type", "fixed-delay",
                        "restart-strategy.fixed-delay.delay", "0 s");

        assertThat(createScanStream(sql).map(new FailOnce()).executeAndCollect(2 * ROW_COUNT))
                .containsExactlyInAnyOrderElementsOf(rows);
        assertThat(FailOnce.FAILED).isTrue();
    }

    @Test
    void testScanIsCancelledWhileServerIsUnresponsive() throws Exception {
        populateTable("hash");
        long before = backend.server.getRequestCount();
        backend.server.injectFaults(() ->
                backend.server.getRequestCount() - before < 8
                        ? InjectedFault.NONE
                        : InjectedFault.NO_RESPONSE);
        SqlRunner sql = new SqlRunner();
        createScanStream(sql).sinkTo(new DiscardingSink<>());
        JobClient job = sql.getStreamEnvironment().executeAsync();
        Polling.await("a request that hangs", Duration.ofMinutes(1))
                .until(() -> backend.server.getRequestCount() - before >= 8);

        job.cancel().get();

        assertThat(job.getJobExecutionResult())
                .failsWithin(Duration.ofSeconds(12))
                .withThrowableThat()
                .withMessageContaining("ancel");
        backend.awaitNoConnections();
    }

    @Test
    void testStartKeyAndConstantPrefixBoundTheScan() throws Exception {
        backend.createTable("t", "f");
        backend.putCells("t", "a-1 f:v 1", "u-1 f:v 1", "u-2 f:v 2", "u-3 f:v 3", "z-1 f:v 1");
        SqlFixture fixture = new SqlFixture(backend, "t");

        fixture.defineTable(
                "id INT, v STRING",
                "column-family=f",
                "rowkey=u-{id:text}",
                "scan.start-key=u-1\\x00");

        assertThat(fixture.queryAllRows()).containsExactly("[2, 2]", "[3, 3]");
    }

    @Test
    void testProjectionKeepsRowsWithoutProjectedCells() throws Exception {
        populateTable("range");
        SqlFixture fixture = new SqlFixture(backend, "t", "execution.runtime-mode", "batch");
        fixture.defineTable("k STRING PRIMARY KEY NOT ENFORCED, `f:x` STRING, `g:y` STRING");

        assertThat(fixture.queryRows("SELECT COUNT(*), COUNT(`f:x`) FROM t"))
                .containsExactly("[600, 400]");
    }

    @Test
    void testNotNullCellEnablesProjectionPushDown() throws Exception {
        backend.createTable("t", "f", "g");
        backend.putCells("t", "1 f:a a", "1 f:b b", "1 g:c c", "2 f:a a");
        SqlFixture fixture = new SqlFixture(backend, "t");
        fixture.defineTable(
                "k STRING PRIMARY KEY NOT ENFORCED, a STRING NOT NULL, b STRING, `g:c` STRING",
                "column-family=f");
        long before = backend.server.getScannedCellCount();

        assertThat(fixture.queryRows("SELECT k, b FROM t")).containsExactly("[1, b]", "[2, null]");
        assertThat(backend.server.getScannedCellCount() - before).isEqualTo(3);
    }

    /** Delays rows until a checkpoint has covered some of them, and then fails once. */
    private static final class FailOnce implements MapFunction<String, String>, CheckpointListener {
        private static final long serialVersionUID = 1L;
        static final AtomicBoolean FAILED = new AtomicBoolean();

        private int rows;
        private int checkpointsWithRows;

        @Override
        public String map(String row) throws InterruptedException {
            if (!FAILED.get() && ++rows > 70) {
                Thread.sleep(50);
                if (checkpointsWithRows > 1 && FAILED.compareAndSet(false, true)) {
                    throw new IllegalStateException("Injected failure.");
                }
            }
            return row;
        }

        @Override
        public void notifyCheckpointComplete(long checkpoint) {
            checkpointsWithRows += rows > 70 ? 1 : 0;
        }
    }
}
