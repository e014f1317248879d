package dev.sluice.common.converter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EpochTimeConverterTest {
    @ParameterizedTest
    @CsvSource({
        "BIGINT, UTC, 1969-12-31T23:59:59.999999Z, -1",
        "INTEGER, UTC, 1970-01-01T00:00:01Z, 1000000",
        "DATE, Asia/Shanghai, 1970-01-01T16:00:00Z, 1",
        "VARCHAR, +08:00, 2024-02-01T08:00:00.000250Z, 2024-02-01T08:00:00.000250Z",
        "TIMESTAMP_WITH_LOCAL_TIME_ZONE, +08:00, 2024-02-01T08:00:00.000250Z, 2024-02-01T08:00:00.000250",
        "TIMESTAMP_WITHOUT_TIME_ZONE, +08:00, 2024-02-01T08:00:00.000250Z, 2024-02-01T16:00:00.000250",
        "TIMESTAMP_WITHOUT_TIME_ZONE, Europe/Berlin, 2024-07-01T08:00:00Z, 2024-07-01T10:00"
    })
    void testRoundTrip(LogicalTypeRoot type, ZoneId zone, Instant instant, String expected) {
        EpochTimeConverter converter = new EpochTimeConverter(type, ChronoUnit.MICROS, zone);

        Object value =
                converter.fromEpochTime(instant.toEpochMilli(), instant.getNano() % 1_000_000);

        assertThat(value).hasToString(expected);
        assertThat(converter.toEpochTime(value).toInstant()).isEqualTo(instant);
    }

    @Test
    void testDaylightSavingGapIsRejected() {
        EpochTimeConverter converter =
                new EpochTimeConverter(
                        LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE,
                        ChronoUnit.MILLIS,
                        ZoneId.of("Europe/Berlin"));

        assertThatThrownBy(() ->
                        converter.toEpochTime(
                                TimestampData.fromLocalDateTime(
                                        LocalDateTime.parse("2024-03-31T02:30"))))
                .hasMessageContaining("daylight-saving gap");
    }
}
