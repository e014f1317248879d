package dev.sluice.obhbase.schema;

import dev.sluice.common.converter.JavaValueConverter;
import java.io.Serializable;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.jspecify.annotations.Nullable;

/** A column or a field of a ROW column, and its codec. */
@Internal
public final class ColumnSpec implements Serializable {
    private static final long serialVersionUID = 1L;

    private final String name;
    private final int index;
    private final LogicalType type;
    private final Codec codec;
    private final RowData.FieldGetter getter;

    public ColumnSpec(String name, int index, LogicalType type, Codec codec) {
        this.name = name;
        this.index = index;
        this.type = type;
        this.codec = codec;
        this.getter = JavaValueConverter.createFieldGetter(type, index);
    }

    /** Returns a copy that encodes numbers and dates as text. */
    public ColumnSpec withTextCodec(StringCodec stringCodec) {
        return type.is(LogicalTypeFamily.CHARACTER_STRING)
                ? this
                : new ColumnSpec(name, index, type, new NumericTextCodec(name, type, stringCodec));
    }

    public String getName() {
        return name;
    }

    public int getIndex() {
        return index;
    }

    public LogicalType getType() {
        return type;
    }

    public Codec getCodec() {
        return codec;
    }

    @Nullable Object getValue(RowData row) {
        return getter.getFieldOrNull(row);
    }
}
