package dev.sluice.iotdb.source.continuous;

import static java.util.Objects.requireNonNull;

import dev.sluice.iotdb.client.Session;
import dev.sluice.iotdb.query.Dialect;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.schema.TimeRange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Selects the devices that a poll reads, at a cost that is nearly independent of idle devices.
 *
 * <p>The server's last cache shows whether a device has a newer row. Active devices are checked in
 * every poll, and idle ones round-robin; one query finds idle devices with a row newer than all
 * others. The cache misses an out-of-order row, so a few devices are also read unchecked.
 *
 * <p>The cache also misses a new row behind a future row, and a new value in a deferred row. Such
 * devices are read round-robin, and in every poll while they write behind a future row.
 */
final class PollScheduler {
    private static final int IDLE_CHECKS_PER_POLL = 500;
    private static final int UNCHECKED_READS_PER_POLL = 25;

    private final DeviceQueries queries;
    private final Dialect dialect;
    private long pollCount;

    PollScheduler(DeviceQueries queries, Dialect dialect) {
        this.queries = queries;
        this.dialect = dialect;
    }

    List<DevicePollState> selectDevices(
            Session session,
            Map<Device, DevicePollState> devices,
            TimeRange range,
            PollContext poll)
            throws IOException {
        Set<DevicePollState> scheduled = new LinkedHashSet<>();
        Set<Device> toCheck = new HashSet<>();
        List<Device> unvisited = new ArrayList<>();
        List<DevicePollState> idle = new ArrayList<>();
        List<DevicePollState> uncached = new ArrayList<>();
        for (DevicePollState device : devices.values()) {
            if (!device.visited) {
                unvisited.add(device.device);
                scheduled.add(device);
                continue;
            }
            boolean active = device.isActive(poll);
            if ((active && device.isWritingBehindFutureRow()) || device.hasExpiredRow(poll)) {
                scheduled.add(device);
            } else if (device.needsUncheckedRead(poll)) {
                uncached.add(device);
            }
            if (active) {
                toCheck.add(device.device);
            } else {
                idle.add(device);
            }
        }
        getRoundRobinSlice(idle, IDLE_CHECKS_PER_POLL)
                .forEach(device -> toCheck.add(device.device));
        if (idle.size() > IDLE_CHECKS_PER_POLL) {
            dialect.forEachDeviceAfter(session, getNewestTime(idle, poll.horizon), toCheck::add);
            toCheck.retainAll(devices.keySet());
        }
        queries.forEachNewestTime(
                session,
                toCheck,
                (device, time) -> {
                    DevicePollState state = requireNonNull(devices.get(device));
                    state.recordStoredTime(time, poll);
                    if (!state.hasRowsUpTo(Math.min(time, range.getLast()))) {
                        scheduled.add(state);
                    }
                });
        if (poll.incompleteRowTimeoutNanos > 0) {
            // Without these times, the first read would defer a sparse device's whole history.
            queries.findNewestTimesUpTo(session, unvisited, poll.horizon)
                    .forEach((device, time) ->
                            requireNonNull(devices.get(device)).recordStoredTime(time, poll));
        }
        scheduled.addAll(getRoundRobinSlice(uncached, UNCHECKED_READS_PER_POLL));
        if (poll.lateness > 0) {
            scheduled.addAll(
                    getRoundRobinSlice(
                            new ArrayList<>(devices.values()), UNCHECKED_READS_PER_POLL));
        }
        pollCount++;
        return new ArrayList<>(scheduled);
    }

    /**
     * Ignores timestamps after {@code currentTime}, so that a wrong clock masks no other device.
     */
    private static long getNewestTime(List<DevicePollState> devices, long currentTime) {
        return devices.stream()
                .mapToLong(device -> Math.max(device.newestTime, device.getLowerBound()))
                .filter(time -> time <= currentTime)
                .max()
                .orElse(currentTime);
    }

    private List<DevicePollState> getRoundRobinSlice(List<DevicePollState> devices, int size) {
        int sliceCount = Math.max(1, (devices.size() + size - 1) / size);
        int start = (int) (pollCount % sliceCount) * size;
        return devices.subList(start, Math.min(devices.size(), start + size));
    }
}
