package dev.sluice.benchmarks.iotdb;

import static java.util.Objects.requireNonNull;

import dev.sluice.benchmarks.EmbeddedFlink;
import dev.sluice.benchmarks.Report;
import dev.sluice.iotdb.IoTDBSink;
import dev.sluice.iotdb.IoTDBSinkBuilder;
import dev.sluice.iotdb.IoTDBSource;
import dev.sluice.iotdb.IoTDBSourceBuilder;
import dev.sluice.iotdb.client.Connection;
import dev.sluice.servers.Polling;
import java.time.Duration;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/** Measures the write and read latency of single rows, with default options. */
final class LatencyBenchmark {
    private static final int ROW_COUNT = 12;
    private static final int IDLE_DEVICE_COUNT = 10_000;
    private static final long ROW_INTERVAL_MILLIS = 1_370;

    /** The embedded jobs run in this JVM, and add each row's timestamp to this queue. */
    private static final BlockingQueue<Long> ROW_TIMESTAMPS = new LinkedBlockingQueue<>();

    private LatencyBenchmark() {}

    static void measureLatencies(Report report, IoTDBBenchmarkFixture fixture) throws Exception {
        if (report.selectCase("iotdb latency of a low-rate write")) {
            report.printNote(
                    "iotdb latency of a low-rate write",
                    formatStatistics(measureWriteLatency(fixture)) + " until a query sees a row");
        }
        if (report.selectCase("iotdb latency of a continuous read")) {
            measureReadLatency(report, "iotdb latency of a continuous read", fixture);
        }
    }

    private static LongSummaryStatistics measureWriteLatency(IoTDBBenchmarkFixture fixture)
            throws Exception {
        fixture.dropDatabases();
        // Creating the database takes seconds, and happens once.
        fixture.createJobs(Workload.of(1, 1), false).writeDataStream();
        IoTDBSinkBuilder<Long> sink =
                IoTDBSink.<Long>builder()
                        .column("ts", Long.class, time -> time)
                        .column("device", String.class, time -> "d")
                        .column("m0", Long.class, time -> time);
        fixture.createJobs(Workload.of(1, 1), false).createOptions().forEach(sink::option);
        StreamExecutionEnvironment env = EmbeddedFlink.createEnvironment(1);
        // Not chained, so that its sleeps do not block the sink's timer.
        env.fromSequence(0, ROW_COUNT)
                .map(LatencyBenchmark::sleepAndRecordTimestamp)
                .disableChaining()
                .sinkTo(sink.build());
        JobClient job = env.executeAsync();
        LongSummaryStatistics millis = new LongSummaryStatistics();
        try (Connection connection = fixture.connect(false)) {
            for (int row = 0; row < ROW_COUNT; row++) {
                long sentMillis = ROW_TIMESTAMPS.take();
                while (connection
                                .getSession()
                                .query("SELECT m0 FROM root.bench.d WHERE time = " + sentMillis)
                                .fetchBlock()
                        == null) {
                    Thread.sleep(10);
                }
                millis.accept(System.currentTimeMillis() - sentMillis);
            }
        }
        job.getJobExecutionResult().get();
        ROW_TIMESTAMPS.clear();
        return millis;
    }

    private static void measureReadLatency(
            Report report, String name, IoTDBBenchmarkFixture fixture) throws Exception {
        fixture.dropDatabases();
        SluiceJobs jobs =
                fixture.createJobs(Workload.of(IDLE_DEVICE_COUNT, IDLE_DEVICE_COUNT), false);
        jobs.writeDataStream();
        IoTDBSourceBuilder source =
                IoTDBSource.builder()
                        .column("ts", Long.class)
                        .column("device", String.class)
                        .continuous(Duration.ofSeconds(1))
                        // Each measured row is one insert of a single measurement.
                        .option("scan.continuous.incomplete-row-timeout", "0 s");
        jobs.createOptions().forEach(source::option);
        jobs.workload()
                .getColumnNames()
                .forEach(column ->
                        source.column(
                                column, jobs.getDataType(Integer.parseInt(column.substring(1)))));
        StreamExecutionEnvironment env = EmbeddedFlink.createEnvironment(1);
        env.fromSource(
                        source.build(
                                row ->
                                        ROW_TIMESTAMPS.add(
                                                requireNonNull(row.get("ts", Long.class))),
                                Types.BOOLEAN),
                        WatermarkStrategy.noWatermarks(),
                        "readings")
                .sinkTo(new DiscardingSink<>());
        JobClient job = env.executeAsync();
        Polling.await("the existing rows", Duration.ofMinutes(2))
                .until(() -> ROW_TIMESTAMPS.size() == IDLE_DEVICE_COUNT);
        ROW_TIMESTAMPS.clear();
        LongSummaryStatistics millis = new LongSummaryStatistics();
        try (Connection connection = fixture.connect(false)) {
            for (int row = 0; row < ROW_COUNT; row++) {
                Thread.sleep(ROW_INTERVAL_MILLIS);
                connection
                        .getSession()
                        .execute(
                                "INSERT INTO root.bench.d%d(time, m0) VALUES (%d, 1)"
                                        .formatted(row * 777, System.currentTimeMillis()));
                long sentMillis = ROW_TIMESTAMPS.take();
                millis.accept(System.currentTimeMillis() - sentMillis);
            }
        }
        report.printNote(
                name,
                formatStatistics(millis)
                        + " until a row of one of 10,000 idle devices is read, polling every second");
        ProcessHandle server = fixture.getServer().getDataNode(0).getProcessHandle();
        Duration initialCpuTime = server.info().totalCpuDuration().orElseThrow();
        Thread.sleep(10_000);
        report.printNote(
                name,
                server.info().totalCpuDuration().orElseThrow().minus(initialCpuTime).toMillis() / 10
                        + " ms of server CPU a second while all are idle");
        job.cancel().get();
    }

    private static long sleepAndRecordTimestamp(long row) throws InterruptedException {
        Thread.sleep(ROW_INTERVAL_MILLIS);
        long now = System.currentTimeMillis();
        ROW_TIMESTAMPS.add(now);
        return now;
    }

    private static String formatStatistics(LongSummaryStatistics millis) {
        return String.format(
                Locale.ROOT,
                "%.0f ms on average and %d ms at most",
                millis.getAverage(),
                millis.getMax());
    }
}
