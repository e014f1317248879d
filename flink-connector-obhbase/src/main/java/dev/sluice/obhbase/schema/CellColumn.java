package dev.sluice.obhbase.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** A column, or a field of a ROW column, that is stored under a fixed qualifier. */
@Internal
public final class CellColumn implements Serializable {
    private static final long serialVersionUID = 1L;

    private final byte[] qualifier;
    private final ColumnSpec column;

    /** The index of the top-level column: the enclosing ROW, or the column itself. */
    private final int topIndex;

    /** The arity of the enclosing ROW, or 0. */
    private final int rowArity;

    private CellColumn(String qualifier, ColumnSpec column, int topIndex, int rowArity) {
        this.qualifier = qualifier.getBytes(UTF_8);
        this.column = column;
        this.topIndex = topIndex;
        this.rowArity = rowArity;
    }

    public byte[] getQualifier() {
        return qualifier;
    }

    public ColumnSpec getColumn() {
        return column;
    }

    public int getTopIndex() {
        return topIndex;
    }

    public int getRowArity() {
        return rowArity;
    }

    public static CellColumn ofFlatColumn(String qualifier, ColumnSpec column) {
        return new CellColumn(qualifier, column, column.getIndex(), 0);
    }

    public static CellColumn ofRowField(int rowIndex, int rowArity, ColumnSpec field) {
        return new CellColumn(field.getName(), field, rowIndex, rowArity);
    }

    public @Nullable Object getValue(RowData row) {
        if (rowArity == 0) {
            return column.getValue(row);
        }
        return row.isNullAt(topIndex) ? null : column.getValue(row.getRow(topIndex, rowArity));
    }
}
