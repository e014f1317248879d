package dev.sluice.common.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimestampParserTest {
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1706742000000",
                " +1706742000000 ",
                "2024-02-01",
                "2024-02-01 00:00",
                "2024-02-01T00:00:00",
                "2024-02-01 00:00:00.000000",
                "2024-01-31t23:00:00z",
                "2024-02-01T07:00:00+08:00",
                "2024-02-01 07:00:00 +0800",
                "2024-02-01 07:00:00+08"
            })
    void testEquivalentFormatsParseToOneInstant(String text) {
        assertThat(TimestampParser.parse(text, ChronoUnit.MILLIS, BERLIN))
                .isEqualTo(Instant.parse("2024-01-31T23:00:00Z"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "01/02/2024",
                "2024-02-30",
                "2024-02-01 25:00:00",
                "1.5e12",
                "99999999999999999999",
                ""
            })
    void testAmbiguousTextIsRejected(String text) {
        assertThatThrownBy(() -> TimestampParser.parse(text, ChronoUnit.MILLIS, BERLIN))
                .hasMessageContaining("is not a time");
    }

    @Test
    void testDaylightSavingGapAndOverlap() {
        assertThatThrownBy(
                        () -> TimestampParser.parse("2024-03-31 02:30", ChronoUnit.MILLIS, BERLIN))
                .hasMessageContaining("does not exist in the time zone");
        assertThat(TimestampParser.parse("2024-10-27 02:30", ChronoUnit.MILLIS, BERLIN))
                .isEqualTo(Instant.parse("2024-10-27T00:30:00Z"));
    }
}
