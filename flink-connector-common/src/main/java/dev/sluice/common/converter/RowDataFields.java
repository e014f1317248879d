package dev.sluice.common.converter;

import dev.sluice.common.Fields;
import dev.sluice.common.config.TableDefinition;
import java.io.Serializable;
import java.util.HashMap;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** A row whose values are looked up by column name and converted on demand. */
final class RowDataFields implements Fields {
    private final FieldIndex fieldIndex;
    private final RowData row;

    RowDataFields(FieldIndex fieldIndex, RowData row) {
        this.fieldIndex = fieldIndex;
        this.row = row;
    }

    @Override
    public <V> @Nullable V get(String column, Class<V> type) {
        Integer index = fieldIndex.indexes.get(column);
        if (index == null) {
            throw new IllegalArgumentException(
                    TableDefinition.formatUnknownColumn(column, fieldIndex.type));
        }
        LogicalType columnType = fieldIndex.types[index];
        Object value =
                JavaValueConverter.toJava(
                        columnType, fieldIndex.getters[index].getFieldOrNull(row));
        if (value != null && !type.isInstance(value)) {
            throw new IllegalArgumentException(
                    String.format(
                            "Column '%s' holds a %s, not a %s.",
                            column, value.getClass().getName(), type.getName()));
        }
        return type.cast(value);
    }

    @Override
    public String toString() {
        return JavaValueConverter.toNamedValues(fieldIndex.type, row).toString();
    }

    /** The column lookup that all rows of one type share. */
    static final class FieldIndex implements Serializable {
        private static final long serialVersionUID = 1L;

        private final RowType type;
        private final HashMap<String, Integer> indexes = new HashMap<>();
        private final LogicalType[] types;
        private final RowData.FieldGetter[] getters;

        FieldIndex(RowType type) {
            this.type = type;
            this.types = type.getChildren().toArray(new LogicalType[0]);
            this.getters = new RowData.FieldGetter[types.length];
            for (int i = 0; i < types.length; i++) {
                indexes.put(type.getFields().get(i).getName(), i);
                getters[i] = JavaValueConverter.createFieldGetter(types[i], i);
            }
        }
    }
}
