package dev.sluice.obhbase.schema;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** The mapping of a table's columns to its row key, cells and version. */
@Internal
public final class TableLayout implements Serializable {
    private static final long serialVersionUID = 1L;

    private final RowType rowType;
    private final RowKeyFormat keyFormat;
    private final ColumnFamily[] families;
    private final @Nullable VersionColumn versionColumn;
    private final NullCodec nullCodec;

    public TableLayout(
            RowType rowType,
            RowKeyFormat keyFormat,
            List<ColumnFamily> families,
            @Nullable VersionColumn versionColumn,
            NullCodec nullCodec) {
        this.rowType = rowType;
        this.keyFormat = keyFormat;
        this.families = families.toArray(new ColumnFamily[0]);
        this.versionColumn = versionColumn;
        this.nullCodec = nullCodec;
    }

    public @Nullable VersionColumn getVersionColumn() {
        return versionColumn;
    }

    public ColumnFamily[] getFamilies() {
        return families;
    }

    public RowKeyFormat getKeyFormat() {
        return keyFormat;
    }

    public RowType getRowType() {
        return rowType;
    }

    public NullCodec getNullCodec() {
        return nullCodec;
    }

    /** Whether some columns are ROWs, as in Flink's HBase connector. */
    public boolean hasRowColumns() {
        return streamCells().anyMatch(cell -> cell.getRowArity() > 0);
    }

    public ColumnFamily getFamily(String name) {
        for (ColumnFamily family : families) {
            if (family.getName().equals(name)) {
                return family;
            }
        }
        throw new NoSuchElementException(name);
    }

    public Stream<CellColumn> streamCells() {
        return Arrays.stream(families).flatMap(family -> Arrays.stream(family.getCells()));
    }

    public int[] getColumnIndexes() {
        return IntStream.range(0, rowType.getFieldCount()).toArray();
    }
}
