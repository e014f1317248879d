package dev.sluice.iotdb.source.continuous;

import dev.sluice.iotdb.client.Session;
import dev.sluice.iotdb.converter.DeviceRowRange;
import dev.sluice.iotdb.query.DeviceQuery;
import dev.sluice.iotdb.query.DeviceRowIterator;
import dev.sluice.iotdb.query.Dialect;
import dev.sluice.iotdb.query.QuerySizeLimiter;
import dev.sluice.iotdb.query.ReadSpec;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.schema.Measurement;
import dev.sluice.iotdb.schema.TimeRange;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The queries of a continuous read, over any number of devices. */
final class DeviceQueries {
    private final ReadSpec readSpec;
    private final Dialect dialect;
    private final int fetchSize;
    private final List<Measurement> values;
    private final int[] projectedValueIndexes;

    DeviceQueries(ReadSpec readSpec, Dialect dialect, int fetchSize) {
        this.readSpec = readSpec;
        this.dialect = dialect;
        this.fetchSize = fetchSize;
        // Without the value conditions, or the offset would not advance past filtered rows.
        this.values = readSpec.getSelectedMeasurements(false);
        this.projectedValueIndexes =
                Arrays.stream(readSpec.getProjection())
                        .mapToObj(readSpec.getTable()::findMeasurement)
                        .flatMap(Optional::stream)
                        .mapToInt(values::indexOf)
                        .toArray();
    }

    DeviceRowIterator openRows(Session session, Collection<Device> devices, TimeRange range)
            throws IOException {
        return new DeviceRowIterator(
                QuerySizeLimiter.splitQueries(
                        createQueries(devices, range),
                        readSpec.getMeasurements(),
                        dialect,
                        session),
                query -> dialect.queryRows(session, query, values, Dialect.NO_LIMIT, fetchSize));
    }

    /** Returns whether a row of {@link #openRows} has NULL in a projected measurement. */
    boolean isIncomplete(DeviceRowRange rows, int row) {
        for (int valueIndex : projectedValueIndexes) {
            if (rows.getColumnIfPresent(valueIndex, row) == null) {
                return true;
            }
        }
        return false;
    }

    /** Runs {@link Dialect#forEachNewestTime}, which the server serves from its last cache. */
    void forEachNewestTime(Session session, Collection<Device> devices, Dialect.TimeVisitor visitor)
            throws IOException {
        for (DeviceQuery query : createQueries(devices, TimeRange.ALL)) {
            dialect.forEachNewestTime(
                    session, query.getDevices(), readSpec.getMeasurements(), visitor);
        }
    }

    /** Returns each device's largest timestamp that is at most {@code limit}, if it has one. */
    Map<Device, Long> findNewestTimesUpTo(Session session, Collection<Device> devices, long limit)
            throws IOException {
        Map<Device, Long> times = new HashMap<>();
        forEachNewestTime(session, devices, (device, time) -> times.merge(device, time, Math::max));
        List<Device> aboveLimit =
                times.entrySet().stream()
                        .filter(entry -> entry.getValue() > limit)
                        .map(Map.Entry::getKey)
                        .collect(Collectors.toList());
        aboveLimit.forEach(times::remove);
        List<DeviceQuery> deviceQueries =
                createQueries(aboveLimit, new TimeRange(Long.MIN_VALUE, limit));
        List<Dialect.AggregateFunction> lastTime = List.of(Dialect.AggregateFunction.LAST_TIME);
        for (List<Measurement> subset :
                QuerySizeLimiter.partitionMeasurements(readSpec.getMeasurements(), 1)) {
            new DeviceRowIterator(
                            deviceQueries,
                            query -> dialect.queryAggregates(session, query, subset, lastTime))
                    .forEach((rows, row) ->
                            rows.streamLongs(row, 0, subset.size())
                                    .forEach(time ->
                                            times.merge(rows.getDevice(), time, Math::max)));
        }
        return times;
    }

    private List<DeviceQuery> createQueries(Collection<Device> devices, TimeRange range) {
        if (range.isEmpty()) {
            return List.of();
        }
        List<Device> sorted = devices.stream().sorted().collect(Collectors.toList());
        return dialect.partitionDevices(sorted, readSpec.getMaxDevicesPerQuery()).stream()
                .map(group -> new DeviceQuery(group, range, List.of()))
                .collect(Collectors.toList());
    }
}
