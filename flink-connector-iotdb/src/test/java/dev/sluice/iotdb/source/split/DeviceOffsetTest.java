package dev.sluice.iotdb.source.split;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeviceOffsetTest {

    @Test
    void testEmitsOnceAndRetainsOnlyLatenessWindow() {
        Random random = new Random(1);
        for (int lateness : new int[] {0, 1, 20}) {
            DeviceOffset offset = new DeviceOffset(Long.MIN_VALUE);
            TreeSet<Long> emitted = new TreeSet<>();
            for (int i = 0; i < 5_000; i++) {
                long time = i / 3 - 100 + random.nextInt(30);
                boolean expected =
                        (emitted.isEmpty() || time >= emitted.last() - lateness)
                                && emitted.add(time);

                assertThat(offset.markEmitted(time, lateness, Long.MAX_VALUE)).isEqualTo(expected);
                assertThat(offset.getEmittedTimes())
                        .containsExactly(
                                emitted.tailSet(emitted.last() - lateness).toArray(Long[]::new));
                if (random.nextInt(50) == 0) {
                    offset = new DeviceOffset(offset.getLowerBound(), offset.getEmittedTimes());
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 20})
    void testRowsAboveLimitNeverRejectRowsWithinLateness(int lateness) {
        for (int seed = 0; seed < 50; seed++) {
            Random random = new Random(seed);
            DeviceOffset offset = new DeviceOffset(Long.MIN_VALUE);
            Set<Long> emitted = new HashSet<>();
            for (long clock = 0; clock < 500; clock++) {
                long time =
                        random.nextInt(5) == 0
                                ? Long.MAX_VALUE - random.nextInt(50)
                                : clock - random.nextInt(lateness + 1);

                assertThat(offset.markEmitted(time, lateness, clock))
                        .as("seed %d, time %d", seed, time)
                        .isEqualTo(emitted.add(time));
                offset = random.nextInt(20) == 0 ? offset.copy() : offset;
            }
        }
    }

    @Test
    void testStateOfClockThatIsAlwaysAheadIsBoundedBySkewAndLateness() {
        DeviceOffset offset = new DeviceOffset(Long.MIN_VALUE);
        for (long clock = 0; clock < 1_000; clock++) {
            assertThat(offset.markEmitted(clock + 30, 10, clock)).isTrue();
        }
        assertThat(offset.getEmittedTimes()).hasSize(30 + 10 + 1);
    }

    @Test
    void testOutlierThatClockHasPassedDoesNotRejectRowsOfLaggingDevice() {
        DeviceOffset offset = new DeviceOffset(Long.MIN_VALUE);
        offset.markEmitted(1_010, 0, 1_000);

        assertThat(offset.markEmitted(1, 0, 2_000)).isTrue();
        assertThat(offset.markEmitted(2, 0, 2_000)).isTrue();
    }
}
