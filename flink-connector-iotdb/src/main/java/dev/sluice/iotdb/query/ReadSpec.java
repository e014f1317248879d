package dev.sluice.iotdb.query;

import dev.sluice.iotdb.client.Precision;
import dev.sluice.iotdb.client.Session;
import dev.sluice.iotdb.converter.DeviceRowConverter;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.schema.DeviceLayout;
import dev.sluice.iotdb.schema.Measurement;
import dev.sluice.iotdb.schema.TableMapping;
import dev.sluice.iotdb.schema.TableModelLayout;
import dev.sluice.iotdb.schema.TreeModelLayout;
import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;

/** The projection and the filter of a table read. */
@Internal
public final class ReadSpec implements Serializable {
    private static final long serialVersionUID = 1L;

    /** More series than this in one query cost the server too much memory. */
    private static final int MAX_SERIES_PER_QUERY = 5_000;

    private static final int MAX_DEVICES_PER_QUERY = 500;

    private final TableMapping table;
    private final int[] projection;
    private final RowFilter filter;

    public ReadSpec(TableMapping table, int[] projection, RowFilter filter) {
        this.table = table;
        this.projection = projection;
        this.filter = filter;
    }

    public TableMapping getTable() {
        return table;
    }

    public DeviceLayout getLayout() {
        return table.getLayout();
    }

    public List<Measurement> getMeasurements() {
        return table.getMeasurements();
    }

    public RowFilter getFilter() {
        return filter;
    }

    /** Returns the table index of each output column. */
    public int[] getProjection() {
        return projection;
    }

    /**
     * Returns the measurements to select. The tree model needs all of them to detect a row, unless
     * a value condition requires a projected one to be non-NULL.
     */
    public List<Measurement> getSelectedMeasurements(boolean withValueConditions) {
        boolean narrow =
                table.getLayout() instanceof TableModelLayout
                        || (withValueConditions && !filter.getValueConditions().isEmpty());
        return narrow
                ? table.retainMeasurements(column ->
                                Arrays.stream(projection)
                                        .anyMatch(projected -> projected == column))
                        .getMeasurements()
                : table.getMeasurements();
    }

    public DeviceRowConverter createRowConverter(List<Measurement> selected, Precision precision) {
        return new DeviceRowConverter(table, projection, selected, precision);
    }

    public int getMaxDevicesPerQuery() {
        return Math.max(
                1,
                Math.min(
                        MAX_DEVICES_PER_QUERY,
                        MAX_SERIES_PER_QUERY / table.getMeasurements().size()));
    }

    /** Validates the read, and visits the devices that pass the filter. */
    public void forEachDevice(
            Dialect dialect, Session session, boolean mustExist, Consumer<Device> visitor)
            throws IOException {
        DeviceLayout layout = table.getLayout();
        Consumer<Device> filtered =
                device -> {
                    if (filter.accepts(device, layout)) {
                        visitor.accept(device);
                    }
                };
        Optional<List<Device>> namedDevices = findNamedDevices();
        dialect.validateRead(session, table, namedDevices.isEmpty(), mustExist);
        if (namedDevices.isPresent()) {
            // Avoids the listing; a tree query ignores a device that does not exist.
            namedDevices.get().forEach(filtered);
        } else {
            dialect.forEachDevice(session, mustExist, filtered);
        }
    }

    /** Returns the tree-model devices that the path and the filter name, if they name them all. */
    private Optional<List<Device>> findNamedDevices() {
        DeviceLayout layout = table.getLayout();
        if (!(layout instanceof TreeModelLayout) || layout.getKeyColumns().size() > 1) {
            return Optional.empty();
        }
        if (layout.getKeyColumns().isEmpty()) {
            return layout.findDevice(List.of()).map(List::of);
        }
        return filter.findKeyValues(0)
                .map(values ->
                        values.stream()
                                .flatMap(value -> layout.findDevice(List.of(value)).stream())
                                .collect(Collectors.toList()));
    }
}
