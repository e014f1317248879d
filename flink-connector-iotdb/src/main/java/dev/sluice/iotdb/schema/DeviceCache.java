package dev.sluice.iotdb.schema;

import dev.sluice.common.client.InvalidRowException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** Caches the device for each key, to avoid parsing its name for each row. Not thread-safe. */
@Internal
public final class DeviceCache implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int MAX_DEVICES = 50_000;

    private final DeviceLayout layout;
    private transient @Nullable Map<@Nullable Object, Device> devices;

    public DeviceCache(DeviceLayout layout) {
        this.layout = layout;
    }

    public Device getDevice(RowData row) throws InvalidRowException {
        if (devices == null || devices.size() == MAX_DEVICES) {
            devices = new HashMap<>();
        }
        // One column is the usual case, and a string is a cheaper key than a list.
        List<KeyColumn> columns = layout.getKeyColumns();
        Object key =
                columns.size() == 1
                        ? columns.get(0).readText(row, columns.get(0).getIndex())
                        : layout.extractKeyValues(row);
        Device device = devices.get(key);
        if (device == null) {
            device = layout.createDevice(layout.extractKeyValues(row));
            devices.put(key, device);
        }
        return device;
    }
}
