package dev.sluice.druid.converter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.common.config.TemplateVariables;
import dev.sluice.druid.client.model.Granularity;
import dev.sluice.druid.schema.DecimalMode;
import dev.sluice.druid.schema.DruidColumn;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;
import org.junit.jupiter.api.Test;

class DruidRowTest {
    @Test
    void testInvalidUtf8IsRejected() {
        assertThatThrownBy(() ->
                        convertValue(
                                DataTypes.STRING(),
                                StringData.fromBytes(new byte[] {'a', (byte) 0xC3})))
                .isInstanceOf(InvalidRowException.class)
                .hasMessageContaining("Column 'v'", "UTF-8");
    }

    @Test
    void testValuesWithoutJsonRepresentationAreRejected() {
        assertThatThrownBy(() ->
                        convertValue(
                                DataTypes.ARRAY(DataTypes.DOUBLE()),
                                new GenericArrayData(new double[] {Double.NaN})))
                .hasMessageContaining("NaN inside");
        assertThatThrownBy(() ->
                        convertValue(
                                DataTypes.MAP(DataTypes.INT(), DataTypes.INT()),
                                new GenericMapData(Collections.singletonMap(null, 1))))
                .hasMessageContaining("key that is NULL");
    }

    @Test
    void testDecimalOfUpTo15DigitsFitsDouble() throws IOException {
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            BigDecimal value =
                    BigDecimal.valueOf(
                                    random.nextLong(1_000_000_000_000_000L), random.nextInt(-8, 19))
                            .setScale(18);

            assertThat(
                            ScalarConverter.toDecimal(
                                    ScalarConverter.toDouble(value, DecimalMode.DOUBLE)))
                    .isEqualByComparingTo(value);
        }
        BigDecimal tooLong = new BigDecimal("0.12345678901234567890");
        assertThatThrownBy(() -> ScalarConverter.toDouble(tooLong, DecimalMode.DOUBLE))
                .isInstanceOf(InvalidRowException.class);
        assertThat(ScalarConverter.toDouble(tooLong, DecimalMode.ROUNDED_DOUBLE))
                .isEqualTo(0.12345678901234568);
    }

    @Test
    void testInvalidResolvedDatasourceNameIsRejected() {
        RowType type = RowType.of(VarCharType.STRING_TYPE);
        DruidRow row =
                new DruidRow(
                        List.of(),
                        null,
                        Granularity.NONE,
                        new DatasourceTemplate("{f0}", TemplateVariables.NONE, type));

        for (String name : Arrays.asList("", "..", "a/b", "a\nb", "😀", "x".repeat(171), null)) {
            assertThatThrownBy(() -> row.copyFrom(GenericRowData.of(StringData.fromString(name))))
                    .isInstanceOf(InvalidRowException.class);
        }
    }

    private static void convertValue(DataType type, Object value) throws IOException {
        DruidColumn column = new DruidColumn("v", 0, type.getLogicalType(), DecimalMode.DOUBLE);
        new DruidRow(
                        List.of(column),
                        null,
                        Granularity.NONE,
                        new DatasourceTemplate("d", TemplateVariables.NONE, RowType.of()))
                .copyFrom(GenericRowData.of(value));
    }
}
