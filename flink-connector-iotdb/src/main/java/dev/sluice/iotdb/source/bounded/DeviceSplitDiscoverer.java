package dev.sluice.iotdb.source.bounded;

import dev.sluice.common.converter.InstantRange;
import dev.sluice.common.source.enumerator.EnumeratorState;
import dev.sluice.iotdb.client.Session;
import dev.sluice.iotdb.converter.DeviceRowRange;
import dev.sluice.iotdb.query.DeviceQuery;
import dev.sluice.iotdb.query.Dialect;
import dev.sluice.iotdb.query.Dialect.AggregateFunction;
import dev.sluice.iotdb.query.QuerySizeLimiter;
import dev.sluice.iotdb.query.ReadSpec;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.schema.Measurement;
import dev.sluice.iotdb.schema.TimeRange;
import dev.sluice.iotdb.source.split.DeviceSplit;
import dev.sluice.iotdb.source.split.IoTDBSplit;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.TreeSet;
import java.util.UUID;
import org.apache.flink.annotation.Internal;

/** Discovers one round of a table's splits, for the next devices in name order. */
@Internal
public final class DeviceSplitDiscoverer {
    /** Bounds the enumerator's state, counting a device once for each time range. */
    private static final int MAX_ENTRIES_PER_ROUND = 40_000;

    private static final int MIN_DEVICES_PER_ROUND = 100;

    /** Row counts are queried only up to this number of devices. */
    private static final int MAX_DEVICES_TO_WEIGH = 200;

    /** A smaller split costs more to start than it saves. */
    private static final long MIN_ROWS_PER_SPLIT = 10_000;

    private final Session session;
    private final ReadSpec readSpec;
    private final Dialect dialect;
    private final int partitionCount;
    private final int capacity;
    private final TimeRange range;
    private final List<IoTDBSplit> splits = new ArrayList<>();
    private final String roundId = UUID.randomUUID().toString().substring(0, 8);

    public DeviceSplitDiscoverer(Session session, ReadSpec readSpec, int partitionCount) {
        this.session = session;
        this.readSpec = readSpec;
        this.dialect = Dialect.create(readSpec.getLayout());
        this.partitionCount = partitionCount;
        this.capacity =
                Math.max(
                        MIN_DEVICES_PER_ROUND, MAX_ENTRIES_PER_ROUND / Math.max(1, partitionCount));
        this.range = readSpec.getFilter().getTimeRange(session.getPrecision());
    }

    /** Also splits by time, if configured or if the devices alone would be unbalanced. */
    EnumeratorState<IoTDBSplit> discoverSplits(String cursor, int parallelism) throws IOException {
        List<Device> devices = listDevicesAfter(cursor);
        if (partitionCount != AbstractScan.AUTO) {
            addSplits(
                    devices,
                    readSpec.getMaxDevicesPerQuery(),
                    AbstractScan.splitRange(range, findDataRange(devices), partitionCount));
        } else if (parallelism > 1 && devices.size() <= MAX_DEVICES_TO_WEIGH) {
            addWeightedSplits(devices, AbstractScan.SPLITS_PER_READER * parallelism);
        } else {
            addEvenSplits(
                    devices, parallelism == 1 ? 1 : AbstractScan.SPLITS_PER_READER * parallelism);
        }
        return createState(devices);
    }

    public EnumeratorState<IoTDBSplit> discoverSplitsByDevice(String cursor, int parallelism)
            throws IOException {
        List<Device> devices = listDevicesAfter(cursor);
        addEvenSplits(devices, parallelism);
        return createState(devices);
    }

    private EnumeratorState<IoTDBSplit> createState(List<Device> devices) throws IOException {
        return new EnumeratorState<>(
                splits, devices.size() < capacity ? null : encodeCursor(devices.get(capacity - 1)));
    }

    private void addEvenSplits(List<Device> devices, int targetSplitCount) {
        addSplits(
                devices,
                Math.min(
                        readSpec.getMaxDevicesPerQuery(),
                        (devices.size() + targetSplitCount - 1) / targetSplitCount),
                List.of(range));
    }

    /** The server lists devices unordered, so each round selects the smallest after the cursor. */
    private List<Device> listDevicesAfter(String cursor) throws IOException {
        if (range.isEmpty()) {
            return List.of();
        }
        Device previous =
                cursor.isEmpty()
                        ? null
                        : Device.readFrom(
                                new DataInputStream(
                                        new ByteArrayInputStream(
                                                Base64.getDecoder().decode(cursor))));
        TreeSet<Device> next = new TreeSet<>();
        readSpec.forEachDevice(
                dialect,
                session,
                true,
                device -> {
                    if ((previous == null || device.compareTo(previous) > 0)
                            && next.add(device)
                            && next.size() > capacity) {
                        next.pollLast();
                    }
                });
        return List.copyOf(next);
    }

    /** Splits a large device by time, and groups small devices. */
    private void addWeightedSplits(List<Device> devices, int targetSplitCount) throws IOException {
        Map<Device, DeviceStatistics> statisticsByDevice = queryStatistics(devices);
        long targetRowCount =
                Math.max(
                        MIN_ROWS_PER_SPLIT,
                        statisticsByDevice.values().stream()
                                        .mapToLong(statistics -> statistics.rowCount)
                                        .sum()
                                / targetSplitCount);
        List<Device> group = new ArrayList<>();
        long groupRowCount = 0;
        for (Device device : devices) {
            DeviceStatistics statistics = statisticsByDevice.get(device);
            if (statistics != null && statistics.rowCount > targetRowCount) {
                addSplits(
                        List.of(device),
                        1,
                        AbstractScan.splitRange(
                                range,
                                statistics.times,
                                (int)
                                        ((statistics.rowCount + targetRowCount - 1)
                                                / targetRowCount)));
                continue;
            }
            group.add(device);
            groupRowCount += statistics == null ? 0 : statistics.rowCount;
            if (groupRowCount >= targetRowCount) {
                addSplits(group, readSpec.getMaxDevicesPerQuery(), List.of(range));
                group.clear();
                groupRowCount = 0;
            }
        }
        addSplits(group, readSpec.getMaxDevicesPerQuery(), List.of(range));
    }

    private void addSplits(List<Device> devices, int groupSize, List<TimeRange> ranges) {
        for (List<Device> group : dialect.partitionDevices(devices, groupSize)) {
            for (TimeRange times : ranges) {
                splits.add(
                        DeviceSplit.create(
                                roundId + "-" + splits.size() + " " + times, "", group, times));
            }
        }
    }

    /** Returns the configured bounds, with those of the data for any that is not set. */
    private TimeRange findDataRange(List<Device> devices) throws IOException {
        InstantRange configured = readSpec.getFilter().getTimeBounds();
        if (configured.hasLowerBound() && configured.hasUpperBound()) {
            return range;
        }
        Collection<DeviceStatistics> statisticsByDevice = queryStatistics(devices).values();
        return new TimeRange(
                configured.hasLowerBound()
                        ? range.getFirst()
                        : statisticsByDevice.stream()
                                .mapToLong(statistics -> statistics.times.getFirst())
                                .min()
                                .orElse(Long.MAX_VALUE),
                configured.hasUpperBound()
                        ? range.getLast()
                        : statisticsByDevice.stream()
                                .mapToLong(statistics -> statistics.times.getLast())
                                .max()
                                .orElse(Long.MIN_VALUE));
    }

    private Map<Device, DeviceStatistics> queryStatistics(List<Device> devices) throws IOException {
        List<AggregateFunction> functions =
                List.of(
                        AggregateFunction.COUNT,
                        AggregateFunction.FIRST_TIME,
                        AggregateFunction.LAST_TIME);
        Map<Device, DeviceStatistics> statisticsByDevice = new HashMap<>();
        for (List<Device> group :
                dialect.partitionDevices(devices, readSpec.getMaxDevicesPerQuery())) {
            for (List<Measurement> values :
                    QuerySizeLimiter.partitionMeasurements(
                            readSpec.getMeasurements(), functions.size())) {
                dialect.queryAggregates(
                                session,
                                new DeviceQuery(group, range, List.of()),
                                values,
                                functions)
                        .forEach((aggregates, row) ->
                                statisticsByDevice.merge(
                                        aggregates.getDevice(),
                                        DeviceStatistics.fromAggregates(
                                                aggregates, row, values.size()),
                                        DeviceStatistics::merge));
            }
        }
        return statisticsByDevice;
    }

    private static String encodeCursor(Device device) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        device.writeTo(new DataOutputStream(bytes));
        return Base64.getEncoder().encodeToString(bytes.toByteArray());
    }

    /** The approximate row count and time range of a device. */
    private static final class DeviceStatistics {
        final long rowCount;
        final TimeRange times;

        DeviceStatistics(long rowCount, TimeRange times) {
            this.rowCount = rowCount;
            this.times = times;
        }

        static DeviceStatistics fromAggregates(DeviceRowRange aggregates, int row, int width) {
            LongSummaryStatistics times =
                    aggregates.streamLongs(row, width, 3 * width).summaryStatistics();
            return new DeviceStatistics(
                    aggregates.streamLongs(row, 0, width).max().orElse(0),
                    new TimeRange(times.getMin(), times.getMax()));
        }

        DeviceStatistics merge(DeviceStatistics other) {
            return new DeviceStatistics(
                    Math.max(rowCount, other.rowCount),
                    new TimeRange(
                            Math.min(times.getFirst(), other.times.getFirst()),
                            Math.max(times.getLast(), other.times.getLast())));
        }
    }
}
