package dev.sluice.iotdb.converter;

import static java.util.Objects.requireNonNull;

import dev.sluice.iotdb.client.Precision;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.schema.Measurement;
import dev.sluice.iotdb.schema.TableMapping;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.GenericRowData;
import org.apache.tsfile.block.column.Column;
import org.apache.tsfile.enums.TSDataType;
import org.jspecify.annotations.Nullable;

/** Converts result rows to {@code RowData}. Not thread-safe. */
@Internal
public final class DeviceRowConverter {
    private static final int NOT_A_VALUE = -1;

    private final TableMapping table;
    private final int[] projection;
    private final List<Measurement> selected;

    private final Precision precision;
    private final int[] valueIndexByField;

    private @Nullable Device device;
    private final @Nullable Object[] keyFields;
    private List<@Nullable TSDataType> types = List.of();
    private final @Nullable ValueConverter[] converters;

    /** The first values of each result are those of {@code selected}. */
    public DeviceRowConverter(
            TableMapping table, int[] projection, List<Measurement> selected, Precision precision) {
        this.table = table;
        this.projection = projection;
        this.selected = selected;

        this.precision = precision;
        this.valueIndexByField =
                Arrays.stream(projection)
                        .map(column ->
                                table.findMeasurement(column)
                                        .map(selected::indexOf)
                                        .orElse(NOT_A_VALUE))
                        .toArray();
        this.keyFields = new Object[projection.length];
        this.converters = new ValueConverter[selected.size()];
    }

    public GenericRowData convertRow(DeviceRowRange rows, int row) throws IOException {
        return convertRow(rows, row, rows.getTimestamp(row));
    }

    public GenericRowData convertRow(DeviceRowRange rows, int row, long time) throws IOException {
        GenericRowData out = createKeyRow(rows.getDevice());
        for (int field = 0; field < projection.length; field++) {
            if (valueIndexByField[field] != NOT_A_VALUE) {
                out.setField(field, convertValue(rows, row, valueIndexByField[field]));
            } else if (projection[field] == table.getTimeIndex()) {
                out.setField(field, table.getTimeCodec().fromTimestamp(time, precision));
            }
        }
        return out;
    }

    /** Returns a row in which only the device's key columns are set. */
    public GenericRowData createKeyRow(Device rowDevice) throws IOException {
        if (!rowDevice.equals(device)) {
            List<@Nullable String> values =
                    table.getLayout().findKeyValues(rowDevice).orElseThrow();
            for (int field = 0; field < projection.length; field++) {
                int key = table.getKeyIndex(projection[field]);
                keyFields[field] =
                        key < 0
                                ? null
                                : table.getLayout()
                                        .getKeyColumns()
                                        .get(key)
                                        .toInternal(values.get(key));
            }
        }
        device = rowDevice;
        GenericRowData out = new GenericRowData(projection.length);
        for (int field = 0; field < projection.length; field++) {
            out.setField(field, keyFields[field]);
        }
        return out;
    }

    /**
     * Converts one selected value. A type mismatch is reported for the first series that has it.
     */
    @SuppressWarnings("ReferenceEquality") // The ranges of one result share their type list.
    public @Nullable Object convertValue(DeviceRowRange rows, int row, int value)
            throws IOException {
        Column column = rows.getColumnIfPresent(value, row);
        if (column == null) {
            return null;
        }
        if (rows.getTypes() != types) {
            types = rows.getTypes();
            Arrays.fill(converters, null);
        }
        ValueConverter converter = converters[value];
        if (converter == null) {
            Measurement measurement = selected.get(value);
            converter =
                    ValueConverter.create(
                            measurement,
                            requireNonNull(types.get(value)),
                            table.getLayout().formatColumnName(rows.getDevice(), measurement),
                            precision);
            converters[value] = converter;
        }
        return converter.convert(column, row);
    }
}
