package dev.sluice.iotdb.schema;

import dev.sluice.common.client.InvalidRowException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** Maps the key columns of a row to a device, and back. */
@Internal
public interface DeviceLayout extends Serializable {

    List<KeyColumn> getKeyColumns();

    /** {@code values} has the text of each key column. */
    Device createDevice(List<@Nullable String> values) throws InvalidRowException;

    /** Returns the text of each key column, or empty for a device outside this table. */
    Optional<List<@Nullable String>> findKeyValues(Device device);

    /** Formats the qualified name of a series or column for error messages. */
    String formatColumnName(Device device, Measurement value);

    /** Returns whether the table name contains a column. */
    default boolean hasDynamicTableName() {
        return false;
    }

    /** Returns the device whose scanned key columns equal {@code values}, if there can be one. */
    default Optional<Device> findDevice(List<@Nullable String> values) {
        try {
            return Optional.of(createDevice(values))
                    .filter(device -> findKeyValues(device).equals(Optional.of(values)));
        } catch (InvalidRowException e) {
            return Optional.empty();
        }
    }

    /** Returns the text of each key column of {@code row}. */
    default List<@Nullable String> extractKeyValues(RowData row) {
        List<KeyColumn> columns = getKeyColumns();
        @Nullable String[] values = new String[columns.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = columns.get(i).readText(row, columns.get(i).getIndex());
        }
        return Arrays.asList(values);
    }
}
