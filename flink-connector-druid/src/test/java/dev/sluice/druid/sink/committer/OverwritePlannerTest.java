package dev.sluice.druid.sink.committer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.druid.client.JsonMappers;
import dev.sluice.druid.client.model.Granularity;
import dev.sluice.druid.client.model.Interval;
import dev.sluice.druid.client.model.Segment;
import dev.sluice.druid.sink.SinkFixtures;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The granularity of an overwrite. Times are in March 2024. Segments are listed from the oldest
 * version to the newest, each as its granularity and a time within it.
 */
class OverwritePlannerTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    HOUR@05T01:00                         | 06T01:30          |                          | DAY
                    DAY@06T00:00                          | 06T01:30          |                          | DAY
                    HOUR@06T01:00 HOUR@06T09:00           | 06T01:30          |                          | HOUR
                    HOUR@06T01:00                         | 06T20:30 07T01:00 |                          | HOUR
                    HOUR@06T01:00 FIVE_MINUTE@06T09:00    | 06T01:30          |                          | HOUR
                    HOUR@06T01:00 FIVE_MINUTE@06T09:00    | 06T09:30          |                          | FIVE_MINUTE
                    HOUR@06T01:00 DAY@06T00:00            | 06T01:30          |                          | DAY
                    HOUR@06T01:00                         | 06T01:30          | segment-granularity=day  | DAY
                    DAY@06T00:00                          | 06T01:30 06T09:00 06T17:00 | segment-granularity=eight_hour | EIGHT_HOUR
                    """)
    void testSelectsGranularity(
            String segments, String rowTimes, String option, Granularity expected)
            throws IOException {
        assertThat(selectGranularity(segments, rowTimes, option)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    MONTH@06T00:00             | 06T01:30          |                           | only a part of the existing segment 2024-03-01
                    DAY@06T00:00               | 06T01:30          | segment-granularity=hour  | only a part of the existing segment 2024-03-06
                    WEEK@01T00:00              | 06T01:30          | segment-granularity=month | only a part of the existing segment 2024-02-26
                    HOUR@06T01:00 DAY@07T00:00 | 06T01:30 07T01:30 |                           | only a part of the existing segment 2024-03-07
                    HOUR@06T01:00              | 06T00:00          | query-granularity=day     | cannot infer
                    """)
    void testRejectsOverwriteThatDoesNotFit(
            String segments, String rowTimes, String option, String expectedError) {
        assertThatThrownBy(() -> selectGranularity(segments, rowTimes, option))
                .hasMessageContaining(expectedError);
    }

    private static Granularity selectGranularity(String segments, String rowTimes, String option)
            throws IOException {
        Map<String, String> options =
                new HashMap<>(
                        Map.of("url", "localhost", "datasource", "d", "sink.staging-path", "/s"));
        if (option != null) {
            String[] keyAndValue = option.split("=", 2);
            options.put(keyAndValue[0], keyAndValue[1]);
        }
        List<Segment> existing = new ArrayList<>();
        for (String segment : segments.split(" ", -1)) {
            String[] granularityAndTime = segment.split("@", 2);
            Interval interval =
                    Granularity.valueOf(granularityAndTime[0])
                            .getBucket(parseTime(granularityAndTime[1]));
            existing.add(
                    new Segment(
                            JsonMappers.createObject()
                                    .put("interval", interval.toString())
                                    .put("version", "v" + existing.size())));
        }
        List<Interval> rowIntervals = new ArrayList<>();
        for (String time : rowTimes.split(" ", -1)) {
            rowIntervals.add(Granularity.MINUTE.getBucket(parseTime(time)));
        }
        return new OverwritePlanner(SinkFixtures.createConfig(SinkFixtures.IDS, options, true))
                .selectGranularity(rowIntervals, new SegmentLayout(existing));
    }

    private static long parseTime(String dayAndTime) {
        return Instant.parse("2024-03-" + dayAndTime + ":00Z").toEpochMilli();
    }
}
