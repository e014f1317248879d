package dev.sluice.iotdb.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.converter.InstantRange;
import dev.sluice.iotdb.client.Precision;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TimeRangeTest {

    @Test
    void testSplitsRangeEvenly() {
        assertThat(new TimeRange(1, 10).split(2))
                .containsExactly(new TimeRange(1, 5), new TimeRange(6, 10));
    }

    @Test
    void testSplitRangesAreContiguousAndNonEmpty() {
        Random random = new Random(1);
        long[] anchors = {Long.MIN_VALUE, -20, 0, Long.MAX_VALUE - 20};
        for (int i = 0; i < 5_000; i++) {
            long one = anchors[random.nextInt(4)] + random.nextInt(21);
            long other = anchors[random.nextInt(4)] + random.nextInt(21);
            TimeRange range = new TimeRange(Math.min(one, other), Math.max(one, other));
            int requestedCount = 1 + random.nextInt(30);

            List<TimeRange> ranges = range.split(requestedCount);

            long span = range.getLast() - range.getFirst();
            assertThat(ranges)
                    .hasSize(span >= 0 && span < requestedCount ? (int) span + 1 : requestedCount)
                    .noneMatch(TimeRange::isEmpty);
            assertThat(ranges.get(0).getFirst()).isEqualTo(range.getFirst());
            assertThat(ranges.get(ranges.size() - 1).getLast()).isEqualTo(range.getLast());
            for (int index = 1; index < ranges.size(); index++) {
                assertThat(ranges.get(index).getFirst())
                        .isEqualTo(ranges.get(index - 1).getLast() + 1);
            }
        }
    }

    @Test
    void testBoundsRoundInwardsAndSaturate() {
        assertThat(
                        TimeRange.fromInstants(
                                new InstantRange(
                                        Instant.ofEpochSecond(0, 1),
                                        Instant.ofEpochSecond(0, 2_999_999)),
                                Precision.MS))
                .isEqualTo(new TimeRange(1, 2));
        assertThat(TimeRange.fromInstants(InstantRange.ALL, Precision.MS)).isEqualTo(TimeRange.ALL);
        InstantRange beyondNanos =
                new InstantRange(Instant.parse("9999-01-01T00:00:00Z"), Instant.MAX);
        assertThat(TimeRange.fromInstants(beyondNanos, Precision.NS).isEmpty()).isTrue();
    }
}
