package dev.sluice.iotdb.source.split;

import dev.sluice.iotdb.query.DeviceQuery;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.schema.TimeRange;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.flink.annotation.Internal;

/** A time range of several devices. Each device's start advances as it is read. */
@Internal
public final class DeviceSplit extends IoTDBSplit {
    private final NavigableMap<Device, Long> starts;
    final long last;

    public DeviceSplit(String id, String scan, NavigableMap<Device, Long> starts, long last) {
        super(id, scan);
        this.starts = starts;
        this.last = last;
    }

    public NavigableMap<Device, Long> getStarts() {
        return starts;
    }

    public static DeviceSplit create(
            String id, String scan, List<Device> devices, TimeRange range) {
        NavigableMap<Device, Long> starts = new TreeMap<>();
        devices.forEach(device -> starts.put(device, range.getFirst()));
        return new DeviceSplit(id, scan, starts, range.getLast());
    }

    /** Returns one query for each distinct start. */
    public List<DeviceQuery> createQueries(List<String> filters) {
        Map<Long, List<Device>> byStart = new LinkedHashMap<>();
        starts.forEach((device, start) ->
                byStart.computeIfAbsent(start, absent -> new ArrayList<>()).add(device));
        List<DeviceQuery> deviceQueries = new ArrayList<>();
        byStart.forEach((start, devices) ->
                deviceQueries.add(new DeviceQuery(devices, new TimeRange(start, last), filters)));
        return deviceQueries;
    }

    public DeviceSplit withoutDevices(Collection<Device> finished) {
        NavigableMap<Device, Long> remainingStarts = new TreeMap<>(starts);
        finished.forEach(remainingStarts::remove);
        return new DeviceSplit(splitId(), getScanName(), remainingStarts, last);
    }

    public DeviceSplit advanceTo(Collection<Device> finished, Device device, long time) {
        DeviceSplit remaining = withoutDevices(finished);
        if (time == last) {
            remaining.starts.remove(device);
        } else {
            remaining.starts.put(device, time + 1);
        }
        return remaining;
    }
}
