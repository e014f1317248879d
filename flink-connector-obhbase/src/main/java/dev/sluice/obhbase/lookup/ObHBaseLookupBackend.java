package dev.sluice.obhbase.lookup;

import static java.util.Objects.requireNonNull;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.common.config.InvalidOptionException;
import dev.sluice.common.converter.JavaValueConverter;
import dev.sluice.common.lookup.LookupBackend;
import dev.sluice.obhbase.client.ConnectionFactory;
import dev.sluice.obhbase.client.FamilyProjection;
import dev.sluice.obhbase.client.ObHBaseClient;
import dev.sluice.obhbase.client.RowKey;
import dev.sluice.obhbase.converter.ResultConverter;
import dev.sluice.obhbase.schema.RowKeyFormat;
import dev.sluice.obhbase.schema.TableLayout;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.hadoop.hbase.Cell;
import org.jspecify.annotations.Nullable;

/** Serves a lookup join with one multi-get for each family. */
@Internal
public final class ObHBaseLookupBackend implements LookupBackend<LookupKey> {
    private static final long serialVersionUID = 1L;

    private final ConnectionFactory connectionFactory;
    private final String table;
    private final RowKeyFormat format;
    private final ResultConverter converter;
    private final int columnCount;
    private final JoinColumn[] joinColumns;

    /** Rejects a join unless {@code keys}, indexes into {@code producedType}, cover the row key. */
    public ObHBaseLookupBackend(
            ConnectionFactory connectionFactory,
            String table,
            TableLayout layout,
            ResultConverter converter,
            RowType producedType,
            int[] keys) {
        this.connectionFactory = connectionFactory;
        this.table = table;
        this.format = layout.getKeyFormat().withoutSeparatorCheck();
        this.converter = converter;
        this.columnCount = layout.getRowType().getFieldCount();
        this.joinColumns = new JoinColumn[keys.length];
        List<String> joinColumnNames = new ArrayList<>();
        for (int i = 0; i < keys.length; i++) {
            RowType.RowField field = producedType.getFields().get(keys[i]);
            joinColumnNames.add(field.getName());
            joinColumns[i] =
                    new JoinColumn(
                            field.getType(),
                            i,
                            keys[i],
                            layout.getRowType().getFieldIndex(field.getName()));
        }
        if (!joinColumnNames.containsAll(format.getColumnNames())) {
            throw new InvalidOptionException(
                    String.format(
                            "A lookup needs the whole row key, so the join must compare each of %s with =."
                                    + " The join keys are %s. A key column that is compared with another type does not"
                                    + " count: cast the other side to the column's type.",
                            format.getColumnNames(), joinColumnNames));
        }
    }

    @Override
    public @Nullable LookupKey extractKey(RowData keyColumns) {
        GenericRowData row = new GenericRowData(columnCount);
        @Nullable Object[] values = new Object[joinColumns.length];
        for (int i = 0; i < values.length; i++) {
            JoinColumn column = joinColumns[i];
            Object value = column.keyGetter.getFieldOrNull(keyColumns);
            values[i] = column.copyValue(value);
            if (column.tableIndex >= 0) {
                row.setField(column.tableIndex, value);
            }
        }
        try {
            return new LookupKey(format.encode(row), values);
        } catch (InvalidRowException e) {
            return null;
        }
    }

    @Override
    public Client<LookupKey> createClient() {
        ObHBaseClient client = new ObHBaseClient(connectionFactory, table);
        List<FamilyProjection> families = converter.getFamilyProjections();
        return new Client<>() {
            @Override
            public Map<LookupKey, List<RowData>> fetch(Set<LookupKey> keys) throws IOException {
                Map<RowKey, List<Cell>> rows = new HashMap<>();
                keys.forEach(key -> rows.put(key.rowKey, List.of()));
                client.addCells(families, rows);
                return findMatchingRows(keys, rows);
            }

            @Override
            public void close() throws IOException {
                client.close();
            }
        };
    }

    /** Flink delegates all equality conditions to the lookup, including those on cells. */
    private Map<LookupKey, List<RowData>> findMatchingRows(
            Set<LookupKey> keys, Map<RowKey, List<Cell>> rows) throws IOException {
        Map<LookupKey, List<RowData>> found = new HashMap<>();
        for (LookupKey key : keys) {
            List<Cell> cells = requireNonNull(rows.get(key.rowKey));
            if (!cells.isEmpty()) {
                RowData row = converter.toRowData(key.rowKey, cells);
                @Nullable Object[] values = new Object[joinColumns.length];
                Arrays.setAll(
                        values,
                        i ->
                                joinColumns[i].copyValue(
                                        joinColumns[i].rowGetter.getFieldOrNull(row)));
                if (key.hasValues(values)) {
                    found.put(key, List.of(row));
                }
            }
        }
        return found;
    }

    private static final class JoinColumn implements Serializable {
        private static final long serialVersionUID = 1L;

        final LogicalType type;
        final RowData.FieldGetter keyGetter;
        final RowData.FieldGetter rowGetter;

        /** -1 for metadata. */
        final int tableIndex;

        JoinColumn(LogicalType type, int keyIndex, int rowIndex, int tableIndex) {
            this.type = type;
            this.keyGetter = JavaValueConverter.createFieldGetter(type, keyIndex);
            this.rowGetter = JavaValueConverter.createFieldGetter(type, rowIndex);
            this.tableIndex = tableIndex;
        }

        @Nullable Object copyValue(@Nullable Object value) {
            return value instanceof byte[]
                    ? ((byte[]) value).clone()
                    : JavaValueConverter.toJava(type, value);
        }
    }
}
