package dev.sluice.iotdb.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.iotdb.schema.Device;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class MonotonicTimestampGeneratorTest {

    @Test
    void testTimestampsIncreaseDespiteClockResetAndEviction() {
        Random random = new Random(1);
        AtomicLong now = new AtomicLong();
        MonotonicTimestampGenerator clock = new MonotonicTimestampGenerator(now::get);
        Map<Device, Long> previous = new HashMap<>();
        for (int i = 0; i < 100_000; i++) {
            now.addAndGet(random.nextInt(100) == 0 ? random.nextInt(8) - 2 : 0);
            Device device =
                    new Device(List.of("d" + random.nextInt(random.nextBoolean() ? 3 : 5_000)));

            long time = clock.nextTimestamp(device);

            assertThat(time)
                    .isGreaterThanOrEqualTo(now.get())
                    .isGreaterThan(previous.getOrDefault(device, Long.MIN_VALUE));
            previous.put(device, time);
        }
    }
}
