package dev.sluice.iotdb.schema;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Maps the columns of a Flink table to the device, the time and the measurements. */
@Internal
public final class TableMapping implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The time index of a table without a time column. */
    public static final int NO_TIME = -1;

    private final RowType rowType;
    private final DeviceLayout layout;
    private final int timeIndex;
    private final @Nullable TimeCodec timeCodec;
    private final ArrayList<Measurement> measurements;

    public TableMapping(
            RowType rowType,
            DeviceLayout layout,
            int timeIndex,
            @Nullable TimeCodec timeCodec,
            List<Measurement> measurements) {
        this.rowType = rowType;
        this.layout = layout;
        this.timeIndex = timeIndex;
        this.timeCodec = timeCodec;
        this.measurements = new ArrayList<>(measurements);
    }

    public RowType getRowType() {
        return rowType;
    }

    public DeviceLayout getLayout() {
        return layout;
    }

    public boolean hasTime() {
        return timeCodec != null;
    }

    public int getTimeIndex() {
        return timeIndex;
    }

    /** Requires {@link #hasTime}. */
    public TimeCodec getTimeCodec() {
        return requireNonNull(timeCodec);
    }

    public List<Measurement> getMeasurements() {
        return measurements;
    }

    public Optional<Measurement> findMeasurement(int column) {
        return measurements.stream()
                .filter(measurement -> measurement.getIndex() == column)
                .findAny();
    }

    /** Returns the index of {@code column} among the key columns, or -1. */
    public int getKeyIndex(int column) {
        return layout.getKeyColumns().stream()
                .map(KeyColumn::getIndex)
                .collect(Collectors.toList())
                .indexOf(column);
    }

    /** The columns that identify a row in IoTDB. */
    public List<String> getKeyNames() {
        List<String> names = new ArrayList<>();
        layout.getKeyColumns().forEach(column -> names.add(column.getName()));
        if (hasTime()) {
            names.add(rowType.getFieldNames().get(timeIndex));
        }
        return names;
    }

    /**
     * Returns the timestamp measurements of a table without a time column: one may be meant as it.
     */
    public List<Measurement> getPossibleTimeColumns() {
        return measurements.stream()
                .filter(measurement ->
                        !hasTime() && measurement.getType().is(LogicalTypeFamily.TIMESTAMP))
                .collect(Collectors.toList());
    }

    /**
     * Formats the error for a timestamp column that is neither the time nor a stored measurement.
     */
    public String formatMissingTimeError(int columnIndex) {
        return String.format(
                "Timestamp column '%1$s' matches no stored measurement and 'time-column' is not set, so it would"
                        + " be NULL in every row. Set 'time-column' = '%1$s' to read each row's time, or declare"
                        + " it as %1$s AS PROCTIME() for processing time.",
                rowType.getFieldNames().get(columnIndex));
    }

    /** Returns a copy with only the measurements that match {@code columns}. */
    public TableMapping retainMeasurements(IntPredicate columns) {
        return new TableMapping(
                rowType,
                layout,
                timeIndex,
                timeCodec,
                measurements.stream()
                        .filter(value -> columns.test(value.getIndex()))
                        .collect(Collectors.toList()));
    }
}
