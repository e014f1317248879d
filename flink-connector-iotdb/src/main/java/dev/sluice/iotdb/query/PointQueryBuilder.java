package dev.sluice.iotdb.query;

import static java.util.Objects.requireNonNull;

import dev.sluice.common.collection.ListPartitioner;
import dev.sluice.iotdb.schema.Device;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.apache.flink.annotation.Internal;

/** Builds few queries that read a set of (device, timestamp) points. */
@Internal
public final class PointQueryBuilder {
    /** A query reads the cross product of its devices and timestamps, so both are limited. */
    private static final int MAX_DEVICES = 100;

    private static final int MAX_TIMES = 1_000;
    private static final int MAX_ROWS = 10_000;

    private PointQueryBuilder() {}

    /** Returns queries that cover all {@code points}, and possibly others. */
    public static List<DeviceQuery> buildQueries(
            NavigableMap<Device, NavigableSet<Long>> points, Dialect dialect) {
        List<DeviceQuery> deviceQueries = new ArrayList<>();
        for (List<Device> group :
                dialect.partitionDevices(List.copyOf(points.keySet()), MAX_DEVICES)) {
            addQueries(group, points, deviceQueries);
        }
        return deviceQueries;
    }

    public static void addPoint(
            NavigableMap<Device, NavigableSet<Long>> points, Device device, long time) {
        points.computeIfAbsent(device, absent -> new TreeSet<>()).add(time);
    }

    private static void addQueries(
            List<Device> group,
            Map<Device, NavigableSet<Long>> points,
            List<DeviceQuery> deviceQueries) {
        NavigableSet<Long> times = new TreeSet<>();
        group.forEach(device -> times.addAll(requireNonNull(points.get(device))));
        if (group.size() > 1 && (long) group.size() * times.size() > MAX_ROWS) {
            ListPartitioner.partitionBySize(group, (group.size() + 1) / 2)
                    .forEach(half -> addQueries(half, points, deviceQueries));
        } else {
            ListPartitioner.partitionBySize(List.copyOf(times), MAX_TIMES)
                    .forEach(timestampGroup ->
                            deviceQueries.add(
                                    DeviceQuery.forTimestamps(
                                            group, new TreeSet<>(timestampGroup))));
        }
    }
}
