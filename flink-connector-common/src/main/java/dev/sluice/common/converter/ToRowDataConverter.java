package dev.sluice.common.converter;

import dev.sluice.common.client.InvalidRowException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Converts a sink's input elements to rows. */
@Internal
public interface ToRowDataConverter<T> extends Serializable {

    /** The result is valid until the next call. */
    RowData toRowData(T element) throws InvalidRowException;

    /** Returns the element's values by column name, for errors and dead letters. Never fails. */
    Map<String, @Nullable Object> describe(T element);

    /** Returns a converter that may leave all columns but {@code columns} NULL. */
    default ToRowDataConverter<T> project(List<String> columns) {
        return this;
    }

    /** For SQL, whose elements are rows already. */
    static ToRowDataConverter<RowData> identity(RowType type) {
        return new ToRowDataConverter<>() {
            private static final long serialVersionUID = 1L;

            @Override
            public RowData toRowData(RowData row) {
                return row;
            }

            @Override
            public Map<String, @Nullable Object> describe(RowData row) {
                return JavaValueConverter.toNamedValues(type, row);
            }
        };
    }
}
