package dev.sluice.iotdb.source.continuous;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.client.RetryPolicy;
import dev.sluice.iotdb.client.Precision;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.source.split.DeviceOffset;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Polls an in-memory device on a simulated clock, in milliseconds. */
class DevicePollStateTest {
    private static final Device DEVICE = new Device(List.of("d"));
    private static final int LATENESS = 20;
    private static final int IDLE_TIMEOUT = 5;
    private static final long YEAR_2099 = 4_070_908_800_000L;
    private static final ContinuousScanConfig OPTIONS = createOptions(Duration.ZERO);

    /** Maps each stored timestamp to whether its row is complete. */
    private final NavigableMap<Long, Boolean> storedRows = new TreeMap<>();

    private final Map<Long, Boolean> emittedRows = new HashMap<>();
    private DeviceOffset checkpointedOffset = new DeviceOffset(Long.MIN_VALUE);
    private DevicePollState device = new DevicePollState(DEVICE, checkpointedOffset.copy());

    @Test
    void testRandomWritesAreEmittedOnceWithFinalValuesAndAheadOfWatermark() {
        for (int seed = 0; seed < 200; seed++) {
            storedRows.clear();
            emittedRows.clear();
            checkpointedOffset = new DeviceOffset(Long.MIN_VALUE);
            restoreDevice();
            Random random = new Random(seed);
            Map<Long, List<Long>> secondInserts = new HashMap<>();
            long watermarkBound = Long.MIN_VALUE;
            for (long clock = 0; clock < 400; clock++) {
                if (clock < 300 && random.nextInt(3) == 0) {
                    insertRandomRow(random, clock, secondInserts);
                }
                secondInserts
                        .getOrDefault(clock, List.of())
                        .forEach(time -> storedRows.put(time, true));
                if (clock < 300 && random.nextInt(40) == 0) {
                    restoreDevice();
                }
                if (random.nextBoolean()) {
                    for (long time : pollRows(clock, 1 + random.nextInt(10))) {
                        assertThat(time).as("seed %d", seed).isGreaterThanOrEqualTo(watermarkBound);
                    }
                    long bound = device.getWatermarkBound(createPoll(clock)).orElse(Long.MIN_VALUE);
                    watermarkBound = Math.max(watermarkBound, bound);
                }
            }
            assertThat(emittedRows).as("seed %d", seed).isEqualTo(storedRows);
        }
    }

    @Test
    void testDeferredRowKeepsOrderAndPreventsIdlenessUntilTimeout() {
        storedRows.putAll(Map.of(1L, true, 2L, false, 3L, true));

        assertThat(pollRows(100, 10)).containsExactly(1L);
        assertThat(pollRows(100 + LATENESS - 1, 10)).isEmpty();
        assertThat(device.isIdle(createPoll(100 + LATENESS - 1))).isFalse();
        assertThat(device.hasExpiredRow(createPoll(100 + LATENESS))).isTrue();
        assertThat(pollRows(100 + LATENESS, 10)).containsExactly(2L, 3L);
        assertThat(device.isIdle(createPoll(100 + LATENESS))).isTrue();
    }

    @Test
    void testDeletedDeferredRowStopsPreventingIdleness() {
        storedRows.put(1L, false);
        pollRows(100, 10);
        storedRows.clear();

        assertThat(pollRows(100 + LATENESS, 10)).isEmpty();
        assertThat(device.isIdle(createPoll(100 + LATENESS))).isTrue();
    }

    @Test
    void testDeviceThatWritesOnlyFutureRowsBecomesIdle() {
        storedRows.put(50L, true);
        for (long clock = 100; clock < 110; clock++) {
            storedRows.put(YEAR_2099 + clock, true);
            pollRows(clock, 10);
        }

        assertThat(device.isIdle(createPoll(110))).isTrue();
        assertThat(device.getWatermarkBound(createPoll(110))).hasValue(50 - LATENESS);
    }

    @Test
    void testFutureRowAdvancesWatermarkWhenClockReachesIt() {
        storedRows.put(150L, true);

        assertThat(pollRows(149, 10)).containsExactly(150L);
        assertThat(device.getWatermarkBound(createPoll(149))).isEmpty();
        pollRows(150, 10);
        assertThat(device.getWatermarkBound(createPoll(150))).hasValue(150 - LATENESS);
    }

    @Test
    void testManyFutureRowsAreNotReadAgain() {
        LongStream.rangeClosed(0, 1_000).forEach(i -> storedRows.put(YEAR_2099 + i, true));
        pollRows(100, 10);

        assertThat(device.findFutureRangeStart(createPoll(101)))
                .hasValue(YEAR_2099 + 1_000 - LATENESS);
    }

    @Test
    void testCompletePresentRowsNeedNoUncheckedRead() {
        storedRows.putAll(Map.of(1L, true, 90L, true));
        pollRows(100, 10);
        assertThat(device.needsUncheckedRead(createPoll(100))).isFalse();

        storedRows.put(YEAR_2099, true);
        pollRows(101, 10);
        assertThat(device.needsUncheckedRead(createPoll(101))).isTrue();
    }

    @ParameterizedTest
    @EnumSource(Precision.class)
    void testHorizonUsesServerPrecisionAndDoesNotOverflow(Precision precision) {
        assertThat(new PollContext(createOptions(Duration.ofMillis(5)), precision, 10, 0).horizon)
                .isEqualTo(16 * precision.getUnitsPerMilli() - 1);

        PollContext poll =
                new PollContext(
                        createOptions(Duration.ofSeconds(Long.MAX_VALUE)), precision, 10, 0);
        assertThat(poll.horizon).isGreaterThan(YEAR_2099 * precision.getUnitsPerMilli());
        assertThat(poll.isFarFuture(poll.horizon)).isFalse();
    }

    /** Both inserts of a row happen within the lateness of its timestamp. */
    private void insertRandomRow(Random random, long clock, Map<Long, List<Long>> secondInserts) {
        long time =
                switch (random.nextInt(8)) {
                    case 0 -> YEAR_2099 + random.nextInt(1_000);
                    case 1 -> clock + random.nextInt(60);
                    default -> clock - random.nextInt(LATENESS / 2);
                };
        boolean complete = random.nextBoolean();
        if (storedRows.putIfAbsent(time, complete) == null && !complete && random.nextBoolean()) {
            secondInserts
                    .computeIfAbsent(clock + random.nextInt(LATENESS / 2), _ -> new ArrayList<>())
                    .add(time);
        }
    }

    private void restoreDevice() {
        device = new DevicePollState(DEVICE, checkpointedOffset.copy());
    }

    /** Reads the device as the poller does, and records the selected rows as the reader does. */
    private List<Long> pollRows(long clock, int blockSize) {
        PollContext poll = createPoll(clock);
        device.advanceEventTime(poll, poll.startNanos);
        List<Long> times = List.copyOf(storedRows.tailMap(device.getLowerBound()).keySet());
        List<Long> selectedTimes = new ArrayList<>();
        for (int from = 0; from < times.size(); from += blockSize) {
            int to = Math.min(times.size(), from + blockSize);
            for (int row :
                    device.selectRows(
                            from,
                            to,
                            times::get,
                            index -> !storedRows.get(times.get(index)),
                            poll,
                            poll.startNanos)) {
                long time = times.get(row);
                checkpointedOffset.markEmitted(time, poll.lateness, device.getOffsetLimit(poll));
                assertThat(emittedRows.put(time, storedRows.get(time)))
                        .as("previous emission of %d", time)
                        .isNull();
                selectedTimes.add(time);
            }
        }
        device.finishRead(poll);
        return selectedTimes;
    }

    private static PollContext createPoll(long clock) {
        return new PollContext(OPTIONS, Precision.MS, clock, Duration.ofMillis(clock).toNanos());
    }

    private static ContinuousScanConfig createOptions(Duration maxClockSkew) {
        return new ContinuousScanConfig(
                Duration.ofMillis(1),
                Duration.ofMillis(LATENESS),
                Duration.ofMillis(IDLE_TIMEOUT),
                Duration.ofMillis(LATENESS),
                maxClockSkew,
                false,
                10,
                RetryPolicy.withDefaultBackoff(0));
    }
}
