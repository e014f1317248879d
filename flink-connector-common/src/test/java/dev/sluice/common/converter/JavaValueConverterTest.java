package dev.sluice.common.converter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.Map;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.junit.jupiter.api.Test;

class JavaValueConverterTest {

    @Test
    void testNestedValuesRoundTrip() throws Exception {
        LogicalType type =
                DataTypes.ROW(
                                DataTypes.FIELD(
                                        "times", DataTypes.ARRAY(DataTypes.TIMESTAMP_LTZ(9))),
                                DataTypes.FIELD(
                                        "prices",
                                        DataTypes.MAP(DataTypes.DATE(), DataTypes.DECIMAL(5, 2))),
                                DataTypes.FIELD("opens", DataTypes.TIME(3)))
                        .getLogicalType();
        Map<String, Object> value =
                Map.of(
                        "times", Arrays.asList(Instant.ofEpochSecond(-1, 1), null),
                        "prices", Map.of(LocalDate.of(1969, 1, 1), new BigDecimal("1.50")),
                        "opens", LocalTime.of(9, 0, 0, 5_000_000));

        assertThat(JavaValueConverter.toJava(type, JavaValueConverter.toInternal(type, value)))
                .isEqualTo(value);
    }

    @Test
    void testDecimalIsNeverRounded() {
        assertThatThrownBy(() ->
                        JavaValueConverter.toInternal(
                                new DecimalType(5, 2), new BigDecimal("1.005")))
                .hasMessage("1.005 does not fit DECIMAL(5, 2).");
    }
}
