package dev.sluice.druid.client.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.apache.druid.java.util.common.DateTimes;
import org.apache.druid.java.util.common.Intervals;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class GranularityTest {
    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NONE")
    void testBucketsMatchDruid(Granularity granularity) {
        var expected =
                org.apache.druid.java.util.common.granularity.Granularity.fromString(
                        granularity.name());
        for (long time :
                new Random(1).longs(2_000, -62_000_000_000_000L, 253_000_000_000_000L).toArray()) {
            if (!granularity.supportsTime(time)) {
                continue;
            }
            Interval bucket = granularity.getBucket(time);

            assertThat(bucket).hasToString(expected.bucket(DateTimes.utc(time)).toString());
            for (Granularity finer : Granularity.values()) {
                if (finer.isNestedIn(granularity)) {
                    assertThat(finer.truncate(bucket.getStart())).isEqualTo(bucket.getStart());
                }
            }
        }
    }

    @Test
    void testEternityMatchesDruid() {
        assertThat(Interval.parse(Intervals.ETERNITY.toString()))
                .isEqualTo(Interval.ETERNITY)
                .hasToString(Intervals.ETERNITY.toString());
    }
}
