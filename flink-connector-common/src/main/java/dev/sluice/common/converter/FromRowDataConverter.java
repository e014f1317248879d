package dev.sluice.common.converter;

import dev.sluice.common.RowMapper;
import java.io.Serializable;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

/** Converts a source's rows to stream elements. */
@FunctionalInterface
@Internal
public interface FromRowDataConverter<T> extends Serializable {

    T fromRowData(RowData row);

    /** For SQL, whose elements are rows already. */
    static FromRowDataConverter<RowData> identity() {
        return row -> row;
    }

    static <T> FromRowDataConverter<T> forMapper(RowType type, RowMapper<T> mapper) {
        RowDataFields.FieldIndex fieldIndex = new RowDataFields.FieldIndex(type);
        return row -> mapper.map(new RowDataFields(fieldIndex, row));
    }
}
