package dev.sluice.iotdb;

import dev.sluice.common.config.InvalidOptionException;
import dev.sluice.common.config.OptionReader;
import dev.sluice.common.config.TableDefinition;
import dev.sluice.iotdb.client.TreePaths;
import dev.sluice.iotdb.schema.DeviceLayout;
import dev.sluice.iotdb.schema.Measurement;
import dev.sluice.iotdb.schema.TableMapping;
import dev.sluice.iotdb.schema.TableModelLayout;
import dev.sluice.iotdb.schema.TimeCodec;
import dev.sluice.iotdb.schema.TreeModelLayout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.table.types.logical.RowType;
import org.apache.tsfile.enums.TSDataType;

/** Parses the options that assign a role to each column. */
final class TableMappingParser {
    private final TableDefinition table;
    private final OptionReader options;
    private final Map<Integer, String> roles = new HashMap<>();

    private TableMappingParser(TableDefinition table) {
        this.table = table;
        this.options = table.getOptions();
    }

    static TableMapping parse(TableDefinition table) {
        return new TableMappingParser(table).parseMapping();
    }

    private TableMapping parseMapping() {
        DeviceLayout layout = DeviceLayoutParser.parse(table);
        layout.getKeyColumns()
                .forEach(column -> assignRole(column.getIndex(), "as part of the device"));
        RowType row = table.getRowType();
        int timeIndex = table.findColumnIndex(IoTDBOptions.TIME_COLUMN);
        TimeCodec time = null;
        if (timeIndex != TableMapping.NO_TIME) {
            assignRole(timeIndex, "as the time");
            time =
                    new TimeCodec(
                            row.getFieldNames().get(timeIndex),
                            row.getTypeAt(timeIndex),
                            options.get(IoTDBOptions.TIME_UNIT),
                            table.getTimeZone(),
                            options.get(IoTDBOptions.TRUNCATE_TIME));
        }
        List<Measurement> values = new ArrayList<>();
        for (String name : options.findList(IoTDBOptions.ATTRIBUTE_COLUMNS).orElse(List.of())) {
            values.add(createAttribute(table.getColumnIndex(name, IoTDBOptions.ATTRIBUTE_COLUMNS)));
        }
        List<Integer> measurementColumns = getMeasurementColumns();
        if (measurementColumns.isEmpty()) {
            throw new InvalidOptionException(
                    "No column is left to store as a measurement, and IoTDB stores no row without one.");
        }
        Measurement.Role role =
                layout instanceof TreeModelLayout
                        ? Measurement.Role.SERIES
                        : Measurement.Role.FIELD;
        measurementColumns.forEach(column -> values.add(createMeasurement(column, role)));
        checkNames(layout, values);
        return new TableMapping(row, layout, timeIndex, time, values);
    }

    private List<Integer> getMeasurementColumns() {
        return options.findList(IoTDBOptions.MEASUREMENT_COLUMNS)
                .map(names ->
                        names.stream()
                                .distinct()
                                .map(name ->
                                        table.getColumnIndex(
                                                name, IoTDBOptions.MEASUREMENT_COLUMNS)))
                .orElseGet(() ->
                        IntStream.range(0, table.getRowType().getFieldCount())
                                .boxed()
                                .filter(column -> !roles.containsKey(column)))
                .collect(Collectors.toList());
    }

    private Measurement createAttribute(int column) {
        Measurement attribute = createMeasurement(column, Measurement.Role.ATTRIBUTE);
        if (attribute.getStoredType() != TSDataType.STRING) {
            throw options.createInvalidValueException(
                    IoTDBOptions.ATTRIBUTE_COLUMNS,
                    "IoTDB's attributes are text, so declare '"
                            + attribute.getName()
                            + "' as STRING.");
        }
        return attribute;
    }

    private Measurement createMeasurement(int column, Measurement.Role role) {
        assignRole(
                column,
                role == Measurement.Role.ATTRIBUTE ? "as an attribute" : "as a measurement");
        return new Measurement(
                table.getRowType(),
                column,
                role,
                table.getTimeZone(),
                options.get(IoTDBOptions.TRUNCATE_TIME));
    }

    private void assignRole(int column, String role) {
        String previousRole = roles.put(column, role);
        if (previousRole != null) {
            throw new InvalidOptionException(
                    String.format(
                            "Column '%s' is used twice, %s and %s. Give it one role, or select it again under another name.",
                            table.getRowType().getFieldNames().get(column), previousRole, role));
        }
    }

    private static void checkNames(DeviceLayout layout, List<Measurement> values) {
        Set<String> usedNames =
                new HashSet<>(
                        layout instanceof TableModelLayout
                                ? ((TableModelLayout) layout).getTagNames()
                                : List.of());
        for (Measurement value : values) {
            Optional<String> validationError =
                    layout instanceof TreeModelLayout || value.getName().equals("time")
                            ? TreePaths.validateLevel(value.getName())
                            : Optional.empty();
            if (validationError.isPresent()) {
                throw new InvalidOptionException(
                        "Column '"
                                + value.getName()
                                + "' cannot be a measurement. "
                                + validationError.get()
                                + " Name it in 'time-column', or rename it.");
            }
            if (!usedNames.add(value.getName())) {
                throw new InvalidOptionException(
                        "Two columns are named '"
                                + value.getName()
                                + "' in lower case, which is how the table model stores names.");
            }
        }
    }
}
