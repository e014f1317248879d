package dev.sluice.iotdb.lookup;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.common.converter.InstantRange;
import dev.sluice.common.converter.JavaValueConverter;
import dev.sluice.common.lookup.LookupBackend;
import dev.sluice.iotdb.client.IoTDBConnectionConfig;
import dev.sluice.iotdb.client.Precision;
import dev.sluice.iotdb.query.ReadSpec;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.schema.DeviceLayout;
import dev.sluice.iotdb.schema.TableMapping;
import dev.sluice.iotdb.schema.TimeRange;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.jspecify.annotations.Nullable;

/**
 * Maps join keys to one device. With a time key they select one row, and otherwise the device's
 * latest values. Any further key must equal that row's value.
 */
@Internal
public final class IoTDBLookupBackend implements LookupBackend<LookupKey> {
    private static final long serialVersionUID = 1L;

    final IoTDBConnectionConfig connection;
    final ReadSpec readSpec;

    /** The output index of each join key. */
    private final int[] keyFields;

    private final LogicalType[] keyTypes;
    private final RowData.FieldGetter[] keyGetters;
    private final RowData.FieldGetter[] outputGetters;
    private final int[] keyOfDeviceColumn;
    private final int timeKey;

    public IoTDBLookupBackend(
            IoTDBConnectionConfig connection, ReadSpec readSpec, int[] keyFields) {
        this.connection = connection;
        this.readSpec = readSpec;
        this.keyFields = keyFields;
        TableMapping table = readSpec.getTable();
        List<Integer> keyColumns =
                Arrays.stream(keyFields)
                        .mapToObj(field -> readSpec.getProjection()[field])
                        .collect(Collectors.toList());
        this.keyTypes =
                keyColumns.stream().map(table.getRowType()::getTypeAt).toArray(LogicalType[]::new);
        this.keyGetters = new RowData.FieldGetter[keyFields.length];
        this.outputGetters = new RowData.FieldGetter[keyFields.length];
        for (int key = 0; key < keyFields.length; key++) {
            keyGetters[key] = JavaValueConverter.createFieldGetter(keyTypes[key], key);
            outputGetters[key] =
                    JavaValueConverter.createFieldGetter(keyTypes[key], keyFields[key]);
        }
        this.timeKey = keyColumns.indexOf(table.getTimeIndex());
        this.keyOfDeviceColumn =
                table.getLayout().getKeyColumns().stream()
                        .mapToInt(column -> keyColumns.indexOf(column.getIndex()))
                        .toArray();
        for (int i = 0; i < keyOfDeviceColumn.length; i++) {
            if (keyOfDeviceColumn[i] < 0
                    && readSpec.getFilter()
                            .findKeyValues(i)
                            .filter(values -> values.size() == 1)
                            .isEmpty()) {
                throw new ValidationException(
                        String.format(
                                "A lookup in IoTDB needs the device. Join on column '%s' too.",
                                table.getLayout().getKeyColumns().get(i).getName()));
            }
        }
    }

    @Override
    public @Nullable LookupKey extractKey(RowData keyColumns) {
        DeviceLayout layout = readSpec.getLayout();
        List<@Nullable String> names = new ArrayList<>();
        for (int i = 0; i < keyOfDeviceColumn.length; i++) {
            // The planner turns a constant key into a filter.
            names.add(
                    keyOfDeviceColumn[i] < 0
                            ? readSpec.getFilter().findKeyValues(i).orElseThrow().iterator().next()
                            : layout.getKeyColumns()
                                    .get(i)
                                    .readText(keyColumns, keyOfDeviceColumn[i]));
        }
        return layout.findDevice(names)
                .filter(device -> readSpec.getFilter().accepts(device, layout))
                .map(device -> new LookupKey(device, extractValues(keyColumns, keyGetters)))
                .orElse(null);
    }

    @Override
    public Client<LookupKey> createClient() {
        return new IoTDBLookupClient(this);
    }

    /**
     * Rejects a latest-row lookup that reads a time column which Flink may cast. Flink derives no
     * lookup key from an equality on a cast column, and does not tell the source of it: it compares
     * the returned row afterwards, so such a join would match only each device's latest row.
     */
    public void requireUnambiguousTime() {
        TableMapping table = readSpec.getTable();
        if (hasTimeKey()
                || Arrays.stream(readSpec.getProjection())
                        .noneMatch(column -> column == table.getTimeIndex())) {
            return;
        }
        LogicalType timeType = table.getRowType().getTypeAt(table.getTimeIndex());
        // An integer probe is cast to BIGINT, which leaves the column a lookup key.
        if (!timeType.is(LogicalTypeRoot.BIGINT)) {
            throw new ValidationException(
                    String.format(
                            "The lookup join reads time column '%1$s', but has no equality on it with a value of"
                                    + " exactly its type, so it would see only each device's latest row. For the row at a"
                                    + " time, join on %1$s = CAST(... AS %2$s). For the latest row, set"
                                    + " 'lookup.use-latest-row' = 'true'.",
                            table.getRowType().getFieldNames().get(table.getTimeIndex()),
                            timeType.copy(true).asSummaryString()));
        }
    }

    /**
     * The planner turns an equality with a constant time into a filter, and omits it from the keys.
     */
    boolean hasTimeKey() {
        InstantRange range = readSpec.getFilter().getTimeBounds();
        return timeKey >= 0 || range.getLowerBound().equals(range.getUpperBound());
    }

    /** Returns empty if the server cannot represent the time. */
    OptionalLong findTimestamp(LookupKey key, Precision server) {
        if (timeKey < 0) {
            TimeRange constant = readSpec.getFilter().getTimeRange(server);
            return constant.isEmpty() ? OptionalLong.empty() : OptionalLong.of(constant.getFirst());
        }
        try {
            RowData time =
                    GenericRowData.of(
                            JavaValueConverter.toInternal(
                                    keyTypes[timeKey], key.values.get(timeKey)));
            return OptionalLong.of(readSpec.getTable().getTimeCodec().toTimestamp(time, 0, server));
        } catch (InvalidRowException e) {
            return OptionalLong.empty();
        }
    }

    /** Returns the key that {@code output} matches. */
    LookupKey createKey(Device device, RowData output) {
        return new LookupKey(device, extractValues(output, outputGetters));
    }

    private List<@Nullable Object> extractValues(RowData row, RowData.FieldGetter[] getters) {
        List<@Nullable Object> values = new ArrayList<>(keyFields.length);
        for (int key = 0; key < keyFields.length; key++) {
            Object value =
                    JavaValueConverter.toJava(keyTypes[key], getters[key].getFieldOrNull(row));
            values.add(value instanceof byte[] ? ByteBuffer.wrap(((byte[]) value).clone()) : value);
        }
        return values;
    }
}
