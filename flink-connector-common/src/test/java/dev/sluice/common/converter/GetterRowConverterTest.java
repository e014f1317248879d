package dev.sluice.common.converter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.common.Getter;
import java.util.List;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.RowType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class GetterRowConverterTest {
    @Test
    void testProjectionCallsNoOtherGetter() throws Exception {
        Getter<Integer, Integer> failingGetter =
                number -> {
                    throw new AssertionError("Only the key is needed.");
                };
        ToRowDataConverter<Integer> converter =
                new GetterRowConverter<>(
                        RowType.of(new IntType(), new IntType()),
                        List.of(failingGetter, number -> number + 1),
                        null);

        assertThat(converter.project(List.of("f1")).toRowData(6))
                .isEqualTo(GenericRowData.of(null, 7));
    }

    static List<DataType> listTypesOtherThanInt() {
        return List.of(
                DataTypes.BIGINT(),
                DataTypes.STRING(),
                DataTypes.BYTES(),
                DataTypes.TIMESTAMP_LTZ(3),
                DataTypes.ARRAY(DataTypes.INT()),
                DataTypes.MAP(DataTypes.INT(), DataTypes.INT()));
    }

    @ParameterizedTest
    @MethodSource("listTypesOtherThanInt")
    void testWrongGetterClassNamesTheColumn(DataType type) {
        ToRowDataConverter<Integer> converter =
                new GetterRowConverter<>(
                        RowType.of(type.getLogicalType()),
                        List.<Getter<Integer, ?>>of(number -> number),
                        null);

        assertThatThrownBy(() -> converter.toRowData(1))
                .hasMessageContainingAll("column 'f0'", "java.lang.Integer", type.toString())
                .hasNoCause();
    }
}
