package dev.sluice.iotdb.source.continuous;

import static dev.sluice.iotdb.source.continuous.ContinuousReaderHarness.createSplits;
import static dev.sluice.iotdb.source.continuous.ContinuousReaderHarness.start;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.iotdb.IoTDBOptions.Model;
import dev.sluice.iotdb.IoTDBSource;
import dev.sluice.iotdb.IoTDBSourceBuilder;
import dev.sluice.iotdb.TestServer;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.source.split.BucketSplit;
import dev.sluice.iotdb.source.split.DeviceOffset;
import dev.sluice.iotdb.source.split.IoTDBSplit;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.flink.api.common.typeinfo.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests the reader of a DataStream source against a server, without a Flink cluster. */
@ParameterizedClass
@EnumSource(Model.class)
class ContinuousSourceReaderITCase {
    private static final long YEAR_2099 = 4_070_908_800_000L;
    private static final long HOUR = 3_600_000;
    private static final long LATENESS = 60_000;

    /** Ten poll intervals, in which a duplicate row would be emitted. */
    private static final Duration SEVERAL_POLLS = Duration.ofMillis(500);

    private final TestServer server = TestServer.getShared();
    private final String name = TestServer.createName();

    @Parameter Model model;

    @BeforeEach
    void createTable() throws IOException {
        if (model == Model.TABLE) {
            server.executeOnTables("CREATE DATABASE IF NOT EXISTS t");
            server.executeOnTables(
                    "CREATE TABLE t.%s (device STRING TAG, a INT64 FIELD, b INT64 FIELD)", name);
        } else {
            for (String series : List.of("d.a", "d.b", "e.a", "e.b")) {
                server.execute("CREATE TIMESERIES root.t.%s.%s WITH DATATYPE=INT64", name, series);
            }
        }
    }

    @Test
    void testRowsAfterFutureRowAreEmittedOnceAcrossRestore() throws Exception {
        insertRows("d", 1_000, YEAR_2099);
        List<IoTDBSplit> state;
        try (var harness = start(createSource(""), createSplits(false))) {
            assertThat(harness.takeRows(2)).isEqualTo(formatRows(1_000, YEAR_2099));
            insertRows("d", 2_000);
            assertThat(harness.takeRows(1)).isEqualTo(formatRows(2_000));
            insertRows("d", YEAR_2099 - HOUR);
            assertThat(harness.takeRows(1)).isEqualTo(formatRows(YEAR_2099 - HOUR));
            assertThat(harness.getCount("numFutureRows")).isEqualTo(2);
            state = harness.reader.snapshotState(1);
        }
        insertRows("d", 3_000);
        try (var harness = start(createSource(""), state)) {
            harness.pollFor(SEVERAL_POLLS);
            assertThat(harness.takeRows(1)).isEqualTo(formatRows(3_000));
        }
    }

    @Test
    void testCorrectedClockWithZeroLatenessLosesNoRow() throws Exception {
        long now = System.currentTimeMillis();
        long[] futureTimes = LongStream.range(0, 1_500).map(i -> now + HOUR + i * 1_000).toArray();
        insertRows("d", futureTimes);
        try (var harness =
                start(createSource("; scan.continuous.lateness=0 s"), createSplits(false))) {
            assertThat(harness.takeRows(1_500)).isEqualTo(formatRows(futureTimes));
            insertRows("d", now);
            assertThat(harness.takeRows(1)).isEqualTo(formatRows(now));
            insertRows("d", now + 1, now + 2 * HOUR);
            harness.pollFor(SEVERAL_POLLS);
            assertThat(harness.takeRows(2))
                    .containsExactlyInAnyOrderElementsOf(formatRows(now + 1, now + 2 * HOUR));
        }
    }

    @Test
    void testLatestStartIgnoresFutureRow() throws Exception {
        insertRows("d", 1_000, YEAR_2099);
        try (var harness =
                start(createSource("; scan.continuous.start=latest"), createSplits(false))) {
            harness.pollUntil(
                    () -> ((BucketSplit) harness.reader.snapshotState(1).getFirst()).started);
            insertRows("d", 2_000);
            harness.pollFor(SEVERAL_POLLS);
            assertThat(harness.takeRows(1)).isEqualTo(formatRows(2_000));
        }
    }

    @Test
    void testRestoredOffsetIn2099RereadsOnlyThatDevice() throws Exception {
        insertRows("d", 1_000, 2_000, YEAR_2099 - HOUR, YEAR_2099);
        insertRows("e", 5_000, 6_000);
        List<IoTDBSplit> state = createSplits(true);
        putOffset(
                state, createDevice(name, "d"), new DeviceOffset(YEAR_2099 - LATENESS, YEAR_2099));
        putOffset(state, createDevice(name, "e"), new DeviceOffset(5_000 - LATENESS, 5_000));
        try (var harness = start(createSource(""), state)) {
            // The state does not record whether 1000 and 2000 were stored before the 2099 row.
            assertThat(harness.takeRows(3))
                    .containsExactlyInAnyOrderElementsOf(formatRows(1_000, 2_000, 6_000));
            state = harness.reader.snapshotState(1);
        }
        insertRows("d", 3_000);
        try (var harness = start(createSource(""), state)) {
            harness.pollFor(SEVERAL_POLLS);
            assertThat(harness.takeRows(1)).isEqualTo(formatRows(3_000));
        }
    }

    @Test
    void testRestoredOffsetOfDeviceInWrongTimeZoneRepeatsNoRow() throws Exception {
        long newest = System.currentTimeMillis() + 8 * HOUR;
        insertRows("d", 1_000, newest - HOUR, newest, newest + 1);
        List<IoTDBSplit> state = createSplits(true);
        putOffset(state, createDevice(name, "d"), new DeviceOffset(newest - LATENESS, newest));
        try (var harness = start(createSource(""), state)) {
            assertThat(harness.takeRows(1)).isEqualTo(formatRows(newest + 1));
            long correctedTime = System.currentTimeMillis() + 1;
            insertRows("d", correctedTime);
            harness.pollFor(SEVERAL_POLLS);
            assertThat(harness.takeRows(1)).isEqualTo(formatRows(correctedTime));
        }
    }

    @Test
    void testFutureRowDoesNotAdvanceWatermark() throws Exception {
        insertRows("d", 100_000, YEAR_2099);
        insertRows("e", 200_000);
        try (var harness =
                start(createSource("; scan.continuous.idle-timeout=200 ms"), createSplits(false))) {
            harness.pollUntil(() -> harness.idle);
            assertThat(harness.watermark).isEqualTo(200_000 - LATENESS - 1);
        }
    }

    @Test
    void testMaxClockSkewLetsFutureRowsAdvanceWatermark() throws Exception {
        long time = System.currentTimeMillis() + 8 * HOUR;
        insertRows("d", time, YEAR_2099);
        try (var harness =
                start(createSource("; scan.continuous.max-clock-skew=9 h"), createSplits(false))) {
            harness.pollUntil(() -> harness.watermark > Long.MIN_VALUE);
            assertThat(harness.watermark).isEqualTo(time - LATENESS - 1);
        }
    }

    @Test
    void testSeparateInsertsOfOneTimestampGiveOneRowAcrossRestore() throws Exception {
        insertValues("d", "a", "1000, 1");
        insertRows("d", 2_000);
        insertRows("e", 500_000);
        List<IoTDBSplit> state;
        try (var harness =
                start(createSource("; scan.continuous.idle-timeout=1 ms"), createSplits(false))) {
            harness.pollUntil(() -> harness.watermark > Long.MIN_VALUE);
            harness.pollFor(SEVERAL_POLLS);
            assertThat(harness.rows).isEqualTo(formatRows(500_000));
            assertThat(harness.watermark).isLessThan(1_000);
            state = harness.reader.snapshotState(1);
        }
        try (var harness = start(createSource(""), state)) {
            harness.pollFor(SEVERAL_POLLS);
            insertValues("d", "b", "1000, 2");
            assertThat(harness.takeRows(2)).containsExactly("1000 1 2", "2000 1 2");
        }
    }

    @Test
    void testIncompleteRowIsEmittedBehindLatenessOrAfterTimeout() throws Exception {
        insertValues("d", "a", "1000, 1", "100000, 1");
        try (var harness = start(createSource(""), createSplits(false))) {
            assertThat(harness.takeRows(1)).containsExactly("1000 1 null");
        }
        try (var harness =
                start(
                        createSource("; scan.continuous.incomplete-row-timeout=200 ms"),
                        createSplits(false))) {
            assertThat(harness.takeRows(2)).containsExactly("1000 1 null", "100000 1 null");
            harness.pollFor(SEVERAL_POLLS);
            assertThat(harness.rows).isEmpty();
            assertThat(harness.metrics.getIOMetricGroup().getNumRecordsInCounter().getCount())
                    .isEqualTo(2);
        }
    }

    private IoTDBSource<String> createSource(String options) {
        IoTDBSourceBuilder builder =
                IoTDBSource.builder()
                        .column("ts", Long.class)
                        .column("device", String.class)
                        .column("a", Long.class)
                        .column("b", Long.class)
                        .continuous(Duration.ofMillis(LATENESS));
        String layout =
                model == Model.TREE
                        ? "device-column=device; path=root.t."
                        : "model=table; database=t; tag-columns=device; table-name=";
        server.parseOptions(
                        layout
                                + name
                                + "; time-column=ts; scan.continuous.interval=50 ms"
                                + options)
                .forEach(builder::option);
        return builder.build(
                row ->
                        "%d %d %d"
                                .formatted(
                                        row.get("ts", Long.class),
                                        row.get("a", Long.class),
                                        row.get("b", Long.class)),
                Types.STRING);
    }

    private Device createDevice(String table, String device) {
        return new Device(
                model == Model.TREE ? List.of("t", table, device) : List.of(table, device));
    }

    private static void putOffset(List<IoTDBSplit> splits, Device device, DeviceOffset offset) {
        ((BucketSplit) splits.get(BucketSplit.computeBucket(device)))
                .getOffsets()
                .put(device, offset);
    }

    private static List<String> formatRows(long... times) {
        return LongStream.of(times).mapToObj(time -> time + " 1 2").toList();
    }

    private void insertRows(String device, long... times) throws IOException {
        insertValues(
                device,
                "a, b",
                LongStream.of(times).mapToObj(time -> time + ", 1, 2").toArray(String[]::new));
    }

    private void insertValues(String device, String columns, String... rows) throws IOException {
        String suffix = model == Model.TREE ? ")" : ", '" + device + "')";
        String values =
                List.of(rows).stream()
                        .map(row -> "(" + row + suffix)
                        .collect(Collectors.joining(", "));
        if (model == Model.TREE) {
            server.execute(
                    "INSERT INTO root.t.%s.%s(time, %s) VALUES %s", name, device, columns, values);
        } else {
            server.executeOnTables(
                    "INSERT INTO t.%s(time, %s, device) VALUES %s", name, columns, values);
        }
    }
}
