package dev.sluice.obhbase.converter;

import dev.sluice.common.config.InvalidOptionException;
import dev.sluice.obhbase.client.FamilyProjection;
import dev.sluice.obhbase.client.RowKey;
import dev.sluice.obhbase.schema.CellColumn;
import dev.sluice.obhbase.schema.ColumnFamily;
import dev.sluice.obhbase.schema.ColumnSpec;
import dev.sluice.obhbase.schema.TableLayout;
import dev.sluice.obhbase.schema.VersionColumn;
import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Converts a row's cells to the projected columns.
 *
 * <p>A row exists if any declared cell does, so omitting cells from a request could drop rows. They
 * are omitted only if a NOT NULL cell, which every row has, is requested.
 */
@Internal
public final class ResultConverter implements Serializable {
    private static final long serialVersionUID = 1L;

    private final TableLayout layout;
    private final int[] projection;
    private final boolean withTimestamp;
    private final boolean[] projected;
    private final boolean[] required;

    /** {@code withTimestamp} appends the newest version among the row's cells. */
    public ResultConverter(TableLayout layout, int[] projection, boolean withTimestamp) {
        this.layout = layout;
        this.projection = projection.clone();
        this.withTimestamp = withTimestamp;
        this.projected = new boolean[layout.getRowType().getFieldCount()];
        this.required = new boolean[projected.length];
        for (int column : projection) {
            projected[column] = true;
            required[column] = !layout.getRowType().getTypeAt(column).isNullable();
        }
        for (ColumnSpec keyColumn : layout.getKeyFormat().getColumns()) {
            if (projected[keyColumn.getIndex()]
                    && !layout.getKeyFormat().isDecodable()
                    && streamFlatCells()
                            .noneMatch(cell -> cell.getTopIndex() == keyColumn.getIndex())) {
                throw new InvalidOptionException(
                        String.format(
                                "The row key joins columns without a separator, so '%s' cannot be read from"
                                        + " it. Store it as a cell too, by listing it in 'cell-columns'.",
                                keyColumn.getName()));
            }
        }
    }

    /** Returns the cells to request. */
    public List<FamilyProjection> getFamilyProjections() {
        VersionColumn version = layout.getVersionColumn();
        boolean needsAllVersions =
                withTimestamp || (version != null && projected[version.getIndex()]);
        List<String> keyColumns = layout.getKeyFormat().getColumnNames();
        // A key column is NOT NULL through the primary key, so its cell may be absent.
        Optional<Integer> notNullColumn =
                streamFlatCells()
                        .filter(cell ->
                                !cell.getColumn().getType().isNullable()
                                        && !keyColumns.contains(cell.getColumn().getName()))
                        .map(CellColumn::getTopIndex)
                        .min(Comparator.comparing(index -> !projected[index]));
        IntPredicate fetched =
                column ->
                        needsAllVersions
                                || notNullColumn.isEmpty()
                                || projected[column]
                                || column == notNullColumn.get();
        return Arrays.stream(layout.getFamilies())
                .map(family -> family.retainColumns(fetched))
                .filter(family -> !family.isEmpty())
                .map(family ->
                        new FamilyProjection(
                                family.getName(),
                                family.getMap() == null ? family.getQualifiers() : List.of()))
                .collect(Collectors.toList());
    }

    public RowData toRowData(RowKey key, List<Cell> cells) throws IOException {
        RowDataBuilder builder = new RowDataBuilder(layout, projected);
        long maxVersion = 0;
        for (Cell cell : cells) {
            addCell(builder, key, cell);
            maxVersion = Math.max(maxVersion, cell.getTimestamp());
        }
        try {
            builder.addKey(key.getBytes());
            builder.addVersion(maxVersion);
        } catch (IllegalArgumentException e) {
            throw new IOException(
                    "Cannot read the row with the key '" + key + "': " + e.getMessage());
        }
        @Nullable Object[] values = builder.buildValues();
        GenericRowData row = new GenericRowData(projection.length + (withTimestamp ? 1 : 0));
        for (int i = 0; i < projection.length; i++) {
            if (values[projection[i]] == null && required[projection[i]]) {
                throw new IOException(
                        String.format(
                                "The row with the key '%s' has no value for the NOT NULL column '%s'.",
                                key, layout.getRowType().getFieldNames().get(projection[i])));
            }
            row.setField(i, values[projection[i]]);
        }
        if (withTimestamp) {
            row.setField(projection.length, TimestampData.fromEpochMillis(maxVersion));
        }
        return row;
    }

    private void addCell(RowDataBuilder builder, RowKey key, Cell cell) throws IOException {
        for (ColumnFamily family : layout.getFamilies()) {
            if (CellUtil.matchingFamily(cell, family.getBytes())) {
                try {
                    builder.addCell(
                            family,
                            cell.getQualifierArray(),
                            cell.getQualifierOffset(),
                            cell.getQualifierLength(),
                            cell.getValueArray(),
                            cell.getValueOffset(),
                            cell.getValueLength());
                } catch (IllegalArgumentException e) {
                    throw new IOException(
                            String.format(
                                    "Cannot read the cell %s:%s of the row '%s': %s Declare the column with"
                                            + " the type that it was written with.",
                                    family.getName(),
                                    Bytes.toStringBinary(CellUtil.cloneQualifier(cell)),
                                    key,
                                    e.getMessage()));
                }
            }
        }
    }

    private Stream<CellColumn> streamFlatCells() {
        return layout.streamCells().filter(cell -> cell.getRowArity() == 0);
    }
}
