package dev.sluice.common.converter;

import static java.util.Objects.requireNonNull;

import dev.sluice.common.Getter;
import dev.sluice.common.client.InvalidRowException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Builds a row from the user's getters, one for each column. */
@Internal
public final class GetterRowConverter<T> implements ToRowDataConverter<T> {
    private static final long serialVersionUID = 1L;

    private final RowType rowType;
    private final LogicalType[] types;
    private final ArrayList<Getter<T, ?>> getters;
    private final @Nullable Getter<T, RowKind> kindGetter;

    public GetterRowConverter(
            RowType rowType, List<Getter<T, ?>> getters, @Nullable Getter<T, RowKind> kindGetter) {
        this.rowType = rowType;
        this.types = rowType.getChildren().toArray(new LogicalType[0]);
        this.getters = new ArrayList<>(getters);
        this.kindGetter = kindGetter;
    }

    @Override
    public RowData toRowData(T element) throws InvalidRowException {
        GenericRowData row = new GenericRowData(types.length);
        for (int i = 0; i < types.length; i++) {
            Object value = getters.get(i).get(element);
            try {
                row.setField(i, JavaValueConverter.toInternal(types[i], value));
            } catch (ClassCastException e) {
                throw new IllegalArgumentException(
                        String.format(
                                "The getter of column '%s' returned a %s, which does not match the type %s: %s",
                                rowType.getFieldNames().get(i),
                                requireNonNull(value).getClass().getName(),
                                types[i].asSummaryString(),
                                e.getMessage()));
            }
        }
        if (kindGetter != null) {
            row.setRowKind(
                    requireNonNull(kindGetter.get(element), "The changelog getter returned null."));
        }
        return row;
    }

    @Override
    public ToRowDataConverter<T> project(List<String> columns) {
        List<Getter<T, ?>> projectedGetters = new ArrayList<>(getters);
        for (int i = 0; i < projectedGetters.size(); i++) {
            if (!columns.contains(rowType.getFieldNames().get(i))) {
                projectedGetters.set(i, element -> null);
            }
        }
        return new GetterRowConverter<>(rowType, projectedGetters, null);
    }

    @Override
    public Map<String, @Nullable Object> describe(T element) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        for (int i = 0; i < types.length; i++) {
            values.put(rowType.getFields().get(i).getName(), getters.get(i).get(element));
        }
        return values;
    }
}
