package dev.sluice.iotdb.query;

import dev.sluice.iotdb.client.Precision;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.schema.TimeRange;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableSet;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;

/** The devices, time range and filters of a query. */
@Internal
public final class DeviceQuery {
    private final List<Device> devices;
    private final TimeRange range;
    private final Collection<Long> times;
    private final List<String> filters;

    /**
     * {@code devices} is one group of {@link Dialect#partitionDevices}; filters are SQL conditions.
     */
    public DeviceQuery(List<Device> devices, TimeRange range, List<String> filters) {
        this(devices, range, List.of(), filters);
    }

    private DeviceQuery(
            List<Device> devices, TimeRange range, Collection<Long> times, List<String> filters) {
        this.devices = devices;
        this.range = range;
        this.times = times;
        this.filters = filters;
    }

    /** Selects each device at each of {@code times}, which must not be empty. */
    public static DeviceQuery forTimestamps(List<Device> devices, NavigableSet<Long> times) {
        return new DeviceQuery(
                devices, new TimeRange(times.first(), times.last()), times, List.of());
    }

    public List<Device> getDevices() {
        return devices;
    }

    public DeviceQuery forDevices(List<Device> newDevices) {
        return new DeviceQuery(newDevices, range, times, filters);
    }

    public DeviceQuery withoutFilters() {
        return new DeviceQuery(devices, range, times, List.of());
    }

    /** Returns the WHERE clause with a leading space, or an empty string. */
    String formatWhereClause(String timeColumn, Precision server, String... extraConditions) {
        List<String> conditions = new ArrayList<>(List.of(extraConditions));
        conditions.addAll(range.formatConditions(timeColumn, server));
        if (times.size() > 1) {
            conditions.add(
                    times.stream()
                            .map(String::valueOf)
                            .collect(Collectors.joining(", ", timeColumn + " IN (", ")")));
        }
        conditions.addAll(filters);
        return conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions);
    }
}
