package dev.sluice.obhbase.converter;

import dev.sluice.obhbase.schema.CellColumn;
import dev.sluice.obhbase.schema.ColumnFamily;
import dev.sluice.obhbase.schema.MapColumn;
import dev.sluice.obhbase.schema.RowKeyFormat;
import dev.sluice.obhbase.schema.TableLayout;
import dev.sluice.obhbase.schema.VersionColumn;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.jspecify.annotations.Nullable;

/** Collects the values of one row from its key and its cells. */
final class RowDataBuilder {
    private final TableLayout layout;
    private final boolean[] projected;
    private final @Nullable Object[] values;
    private @Nullable Map<Integer, Map<Object, @Nullable Object>> maps;

    /** Decodes only the cells of {@code projected} columns. */
    RowDataBuilder(TableLayout layout, boolean[] projected) {
        this.layout = layout;
        this.projected = projected;
        this.values = new Object[projected.length];
    }

    void addCell(
            ColumnFamily family,
            byte[] qualifier,
            int qualifierOffset,
            int qualifierLength,
            byte[] value,
            int valueOffset,
            int valueLength) {
        CellColumn cell = family.findCell(qualifier, qualifierOffset, qualifierLength);
        MapColumn map = family.getMap();
        if (cell != null && projected[cell.getTopIndex()]) {
            Object decoded =
                    layout.getNullCodec()
                            .decode(cell.getColumn().getCodec(), value, valueOffset, valueLength);
            if (cell.getRowArity() == 0) {
                values[cell.getTopIndex()] = decoded;
            } else {
                getEnclosingRow(cell).setField(cell.getColumn().getIndex(), decoded);
            }
        } else if (cell == null && map != null && projected[map.getIndex()]) {
            getMapEntries(map)
                    .put(
                            map.getKeyCodec().decode(qualifier, qualifierOffset, qualifierLength),
                            layout.getNullCodec()
                                    .decode(map.getValueCodec(), value, valueOffset, valueLength));
        }
    }

    /** Fills the key columns that no cell has set, since a key can be ambiguous. */
    void addKey(byte[] key) {
        RowKeyFormat format = layout.getKeyFormat();
        @Nullable Object[] keyValues = null;
        for (int i = 0; i < format.getColumnCount(); i++) {
            int index = format.getColumn(i).getIndex();
            if (projected[index] && values[index] == null && format.isDecodable()) {
                if (keyValues == null) {
                    keyValues = new Object[values.length];
                    format.decode(key, keyValues);
                }
                values[index] = keyValues[index];
            }
        }
    }

    void addVersion(long version) {
        VersionColumn column = layout.getVersionColumn();
        if (column != null && projected[column.getIndex()] && values[column.getIndex()] == null) {
            values[column.getIndex()] = column.toColumnValue(version);
        }
    }

    /** Returns the values by column index. A ROW or MAP without cells is empty, not NULL. */
    @Nullable Object[] buildValues() {
        for (ColumnFamily family : layout.getFamilies()) {
            for (CellColumn cell : family.getCells()) {
                if (cell.getRowArity() > 0) {
                    getEnclosingRow(cell);
                }
            }
            if (family.getMap() != null) {
                values[family.getMap().getIndex()] =
                        new GenericMapData(getMapEntries(family.getMap()));
            }
        }
        return values;
    }

    private GenericRowData getEnclosingRow(CellColumn cell) {
        GenericRowData row = (GenericRowData) values[cell.getTopIndex()];
        if (row == null) {
            row = new GenericRowData(cell.getRowArity());
            values[cell.getTopIndex()] = row;
        }
        return row;
    }

    private Map<Object, @Nullable Object> getMapEntries(MapColumn map) {
        if (maps == null) {
            maps = new HashMap<>();
        }
        return maps.computeIfAbsent(map.getIndex(), index -> new LinkedHashMap<>());
    }
}
