package dev.sluice.obhbase.converter;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.common.config.InvalidOptionException;
import dev.sluice.common.converter.JavaValueConverter;
import dev.sluice.obhbase.client.RowKey;
import dev.sluice.obhbase.converter.RowMutation.FamilyMutation;
import dev.sluice.obhbase.schema.CellColumn;
import dev.sluice.obhbase.schema.Codec;
import dev.sluice.obhbase.schema.ColumnFamily;
import dev.sluice.obhbase.schema.ColumnSpec;
import dev.sluice.obhbase.schema.MapColumn;
import dev.sluice.obhbase.schema.TableLayout;
import dev.sluice.obhbase.schema.VersionColumn;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Converts a changelog row to a {@link RowMutation}. */
@Internal
public final class MutationConverter implements Serializable {
    private static final long serialVersionUID = 1L;

    /** Half of OceanBase's request limit of 64 MiB, to allow for framing. */
    private static final long MAX_ROW_BYTES = 32L << 20;

    /** How a NULL value is written. */
    public enum NullAction {
        SKIP,
        EMPTY,
        DELETE,
        /** Deletes for an UPDATE_AFTER, and skips for an INSERT. */
        DELETE_IN_UPDATES
    }

    private final TableLayout layout;
    private final ColumnFamily[] families;
    private final boolean[] ownsFamily;
    private final NullAction nullAction;
    private final boolean deletesFamilies;
    private final @Nullable VersionColumn versionColumn;
    private final long constantVersion;
    private final int ttlIndex;

    /**
     * Uses the layout's version column if it is a target, or else {@code timestampMetadata}, or
     * else {@code constantVersion}.
     *
     * @param targets the columns that the statement writes
     * @param deletesFamilies whether a delete also removes undeclared qualifiers
     * @param ttlIndex the index of the ttl metadata, or -1
     */
    public MutationConverter(
            TableLayout layout,
            IntPredicate targets,
            NullAction nullAction,
            boolean deletesFamilies,
            @Nullable VersionColumn timestampMetadata,
            long constantVersion,
            int ttlIndex) {
        this.layout = layout;
        this.nullAction = nullAction;
        this.deletesFamilies = deletesFamilies;
        VersionColumn column = layout.getVersionColumn();
        this.versionColumn =
                column != null && targets.test(column.getIndex()) ? column : timestampMetadata;
        this.constantVersion = constantVersion;
        this.ttlIndex = ttlIndex;
        List<ColumnFamily> written = new ArrayList<>();
        this.ownsFamily = new boolean[layout.getFamilies().length];
        for (ColumnFamily declared : layout.getFamilies()) {
            ColumnFamily family = declared.retainColumns(targets);
            if (!family.isEmpty()) {
                ownsFamily[written.size()] = declared.retainColumns(targets.negate()).isEmpty();
                written.add(family);
            }
        }
        this.families = written.toArray(new ColumnFamily[0]);
        checkTargetColumns(targets);
        if (nullAction == NullAction.DELETE) {
            checkMapsAreReplaceable();
        }
    }

    private void checkTargetColumns(IntPredicate targets) {
        for (ColumnSpec column : layout.getKeyFormat().getColumns()) {
            if (!targets.test(column.getIndex())) {
                throw new InvalidOptionException(
                        "The INSERT's column list omits the row-key column '"
                                + column.getName()
                                + "'. Add it.");
            }
        }
        if (families.length == 0) {
            throw new InvalidOptionException(
                    "The INSERT's column list has no column that is stored as a cell, so it would"
                            + " write nothing. Add one.");
        }
    }

    /**
     * Rejects a column list that has a MAP but not the rest of its family. Inserts can use such a
     * list, and the planner does not reliably report updates, so the first update or delete fails.
     * It is not an invalid row, because 'sink.on-error' = 'skip' would then drop every update.
     */
    private void checkMapsAreReplaceable() {
        for (int i = 0; i < families.length; i++) {
            if (families[i].getMap() != null && !ownsFamily[i]) {
                throw new InvalidOptionException(
                        String.format(
                                "Replacing the MAP column '%s' clears the family '%s', so the INSERT must"
                                        + " list all columns of that family.",
                                families[i].getMap().getName(), families[i].getName()));
            }
        }
    }

    /** Returns the written families, in the order of their indexes in a mutation. */
    public List<String> getFamilyNames() {
        return Arrays.stream(families).map(ColumnFamily::getName).collect(Collectors.toList());
    }

    public List<String> getKeyColumns() {
        return layout.getKeyFormat().getColumnNames();
    }

    public RowKey extractKey(RowData row) throws InvalidRowException {
        return layout.getKeyFormat().encode(row);
    }

    public RowMutation toMutation(RowKey key, RowData row) throws InvalidRowException {
        FamilyMutation[] cells = new FamilyMutation[families.length];
        if (row.getRowKind() == RowKind.DELETE || row.getRowKind() == RowKind.UPDATE_BEFORE) {
            checkMapsAreReplaceable();
            Arrays.setAll(cells, this::createDeleteMutation);
            return new RowMutation(key, VersionColumn.SERVER_TIME, RowMutation.NO_TTL, cells);
        }
        NullAction action = nullAction;
        if (action == NullAction.DELETE_IN_UPDATES) {
            action = row.getRowKind() == RowKind.INSERT ? NullAction.SKIP : NullAction.DELETE;
        }
        if (action == NullAction.DELETE) {
            checkMapsAreReplaceable();
        }
        for (int i = 0; i < cells.length; i++) {
            cells[i] = createFamilyMutation(families[i], row, action);
        }
        long version = versionColumn == null ? constantVersion : versionColumn.getVersion(row);
        RowMutation mutation = new RowMutation(key, version, getTtl(row), cells);
        if (mutation.getWireSize() > MAX_ROW_BYTES) {
            throw new InvalidRowException(
                    String.format(
                            "The row with the key '%s' has %d bytes, and the limit is %d.",
                            key, mutation.getWireSize(), MAX_ROW_BYTES));
        }
        return mutation;
    }

    /** Reconstructs the input values that {@code mutation} still holds. */
    public Map<String, @Nullable Object> describe(RowMutation mutation) {
        boolean[] allColumns = new boolean[layout.getRowType().getFieldCount()];
        Arrays.fill(allColumns, true);
        RowDataBuilder row = new RowDataBuilder(layout, allColumns);
        for (int i = 0; i < families.length; i++) {
            FamilyMutation cells = mutation.getFamilyMutation(i);
            for (int cell = 0; cell < cells.getCellCount(); cell++) {
                byte[] qualifier = cells.getQualifier(cell);
                byte[] value = cells.getValue(cell);
                if (value != null) {
                    row.addCell(
                            families[i], qualifier, 0, qualifier.length, value, 0, value.length);
                }
            }
        }
        if (mutation.getVersion() != VersionColumn.SERVER_TIME) {
            row.addVersion(mutation.getVersion());
        }
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        if (!layout.getKeyFormat().isReversible()) {
            values.put("(row key)", mutation.getKey().toString());
        } else {
            row.addKey(mutation.getKey().getBytes());
        }
        values.putAll(
                JavaValueConverter.toNamedValues(
                        layout.getRowType(), GenericRowData.of(row.buildValues())));
        return values;
    }

    private FamilyMutation createDeleteMutation(int family) {
        if (ownsFamily[family] && (deletesFamilies || families[family].getMap() != null)) {
            return new FamilyMutation(true, 0);
        }
        FamilyMutation cells = new FamilyMutation(false, families[family].getCells().length);
        families[family].getQualifiers().forEach(qualifier -> cells.addCell(qualifier, null));
        return cells;
    }

    private FamilyMutation createFamilyMutation(ColumnFamily family, RowData row, NullAction action)
            throws InvalidRowException {
        MapColumn map = family.getMap();
        MapData entries =
                map == null || row.isNullAt(map.getIndex()) ? null : row.getMap(map.getIndex());
        // Only clearing the family removes the entries that the new map lacks.
        boolean clears = map != null && action == NullAction.DELETE;
        FamilyMutation cells =
                new FamilyMutation(
                        clears, family.getCells().length + (entries == null ? 0 : entries.size()));
        for (CellColumn cell : family.getCells()) {
            addCell(
                    cells,
                    cell.getQualifier(),
                    cell.getColumn().getName(),
                    cell.getColumn().getCodec(),
                    cell.getValue(row),
                    action);
        }
        if (map != null && entries != null) {
            ArrayData keys = entries.keyArray();
            ArrayData values = entries.valueArray();
            for (int i = 0; i < keys.size(); i++) {
                byte[] qualifier =
                        encodeQualifier(family, map, map.getKeyGetter().getElementOrNull(keys, i));
                addCell(
                        cells,
                        qualifier,
                        map.getName(),
                        map.getValueCodec(),
                        map.getValueGetter().getElementOrNull(values, i),
                        action);
            }
        }
        return cells;
    }

    private void addCell(
            FamilyMutation cells,
            byte[] qualifier,
            String column,
            Codec codec,
            @Nullable Object value,
            NullAction action)
            throws InvalidRowException {
        byte[] bytes = layout.getNullCodec().encode(column, codec, value);
        if (bytes != null) {
            cells.addCell(qualifier, bytes);
        } else if (action == NullAction.EMPTY) {
            cells.addCell(qualifier, layout.getNullCodec().getPlaceholder(codec));
        } else if (action == NullAction.DELETE && !cells.clearsFamily()) {
            cells.addCell(qualifier, null);
        }
    }

    private byte[] encodeQualifier(ColumnFamily family, MapColumn map, @Nullable Object key)
            throws InvalidRowException {
        byte[] qualifier = key == null ? new byte[0] : map.getKeyCodec().encode(key);
        if (qualifier.length == 0) {
            throw new InvalidRowException(
                    "The MAP column '" + map.getName() + "' has a NULL or empty key.");
        }
        if (layout.getFamily(family.getName()).findCell(qualifier, 0, qualifier.length) != null) {
            throw new InvalidRowException(
                    String.format(
                            "The MAP column '%s' has the key '%s', which is the qualifier of another column.",
                            map.getName(), Bytes.toStringBinary(qualifier)));
        }
        return qualifier;
    }

    private long getTtl(RowData row) throws InvalidRowException {
        long ttl =
                ttlIndex < 0 || row.isNullAt(ttlIndex) ? RowMutation.NO_TTL : row.getLong(ttlIndex);
        if (ttl <= 0) {
            throw new InvalidRowException("The ttl is " + ttl + " ms, and must be positive.");
        }
        return ttl;
    }
}
