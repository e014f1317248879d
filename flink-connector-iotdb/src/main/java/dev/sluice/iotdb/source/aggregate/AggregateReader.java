package dev.sluice.iotdb.source.aggregate;

import static java.util.Objects.requireNonNull;

import dev.sluice.iotdb.client.IoTDBServerException;
import dev.sluice.iotdb.client.Session;
import dev.sluice.iotdb.converter.DeviceRowConverter;
import dev.sluice.iotdb.converter.DeviceRowRange;
import dev.sluice.iotdb.query.DeviceQuery;
import dev.sluice.iotdb.query.DeviceRowIterator;
import dev.sluice.iotdb.query.Dialect;
import dev.sluice.iotdb.query.Dialect.AggregateFunction;
import dev.sluice.iotdb.query.QuerySizeLimiter;
import dev.sluice.iotdb.query.ReadSpec;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.schema.Measurement;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.LongAdder;
import org.apache.tsfile.block.column.Column;

/**
 * Queries each device's aggregates, which the server computes mostly from statistics. If the result
 * could differ from Flink's, the device's rows are aggregated locally.
 */
final class AggregateReader {
    /** Below this, counting a device's rows locally is faster than a separate query. */
    private static final long MIN_ROWS_TO_COUNT_ON_SERVER = 5_000;

    /** Includes the count, so that all aggregates of a measurement come from one query. */
    private static final List<AggregateFunction> SUMMARY =
            List.of(
                    AggregateFunction.MIN,
                    AggregateFunction.MAX,
                    AggregateFunction.SUM,
                    AggregateFunction.COUNT);

    private final Session session;
    private final ReadSpec readSpec;
    private final Dialect dialect;
    private final List<Measurement> measurements;
    private final List<Measurement> numericMeasurements;
    private final List<AggregateSpec> aggregates;
    private final int fetchSize;

    AggregateReader(
            Session session, ReadSpec readSpec, List<AggregateSpec> aggregates, int fetchSize) {
        this.session = session;
        this.readSpec = readSpec;
        this.dialect = Dialect.create(readSpec.getLayout());
        this.measurements = readSpec.getMeasurements();
        this.numericMeasurements =
                readSpec.getTable()
                        .retainMeasurements(column ->
                                aggregates.stream()
                                        .anyMatch(spec ->
                                                spec.needsValues() && spec.column == column))
                        .getMeasurements();
        this.aggregates = aggregates;
        this.fetchSize = fetchSize;
    }

    /** Omits devices without rows. */
    NavigableMap<Device, DeviceAggregates> readAggregates(DeviceQuery query) throws IOException {
        NavigableMap<Device, DeviceAggregates> aggregatesByDevice = queryCounts(query);
        Set<Device> devicesToRescan = new TreeSet<>();
        if (!aggregatesByDevice.isEmpty()) {
            for (List<Measurement> subset :
                    QuerySizeLimiter.partitionMeasurements(numericMeasurements, SUMMARY.size())) {
                try {
                    querySummaries(
                            query.forDevices(List.copyOf(aggregatesByDevice.keySet())),
                            subset,
                            aggregatesByDevice,
                            devicesToRescan);
                } catch (IoTDBServerException e) {
                    if (e.getCode() != IoTDBServerException.SEMANTIC_ERROR) {
                        throw e;
                    }
                    // IoTDB cannot sum some types that a numeric column reads, such as TIMESTAMP.
                    devicesToRescan.addAll(aggregatesByDevice.keySet());
                }
            }
        }
        if (dialect.dropsNullRows()
                && measurements.size() > 1
                && hasAggregate(AggregateSpec.Kind.COUNT_ROWS)) {
            for (Map.Entry<Device, DeviceAggregates> device : aggregatesByDevice.entrySet()) {
                if (!isRowCount(
                        device.getValue().rowCount, query.forDevices(List.of(device.getKey())))) {
                    devicesToRescan.add(device.getKey());
                }
            }
        }
        if (!devicesToRescan.isEmpty()) {
            aggregatesByDevice.keySet().removeAll(devicesToRescan);
            aggregateRows(query.forDevices(List.copyOf(devicesToRescan)), aggregatesByDevice);
        }
        return aggregatesByDevice;
    }

    /** In the tree model, the provisional row count is the largest count of any measurement. */
    private NavigableMap<Device, DeviceAggregates> queryCounts(DeviceQuery query)
            throws IOException {
        List<AggregateFunction> functions = new ArrayList<>(List.of(AggregateFunction.COUNT));
        if (!dialect.dropsNullRows()) {
            functions.add(AggregateFunction.COUNT_ROWS);
        }
        int countFunctions = functions.size();
        if (hasAggregate(AggregateSpec.Kind.FIRST_TIME)
                || hasAggregate(AggregateSpec.Kind.LAST_TIME)) {
            functions.addAll(List.of(AggregateFunction.FIRST_TIME, AggregateFunction.LAST_TIME));
        }
        NavigableMap<Device, DeviceAggregates> aggregatesByDevice = new TreeMap<>();
        for (List<Measurement> subset :
                QuerySizeLimiter.partitionMeasurements(measurements, functions.size())) {
            int first = measurements.indexOf(subset.get(0));
            int counts = countFunctions * subset.size();
            dialect.queryAggregates(session, query, subset, functions)
                    .forEach((result, row) -> {
                        DeviceAggregates device =
                                aggregatesByDevice.computeIfAbsent(
                                        result.getDevice(),
                                        absent -> new DeviceAggregates(measurements.size()));
                        for (int i = 0; i < subset.size(); i++) {
                            device.values[first + i].count =
                                    result.streamLongs(row, i, i + 1).sum();
                        }
                        device.rowCount =
                                Math.max(
                                        device.rowCount,
                                        result.streamLongs(row, 0, counts).max().orElse(0));
                        result.streamLongs(row, counts, functions.size() * subset.size())
                                .forEach(device::addTime);
                    });
        }
        aggregatesByDevice.values().removeIf(device -> device.rowCount == 0);
        return aggregatesByDevice;
    }

    private void querySummaries(
            DeviceQuery query,
            List<Measurement> subset,
            Map<Device, DeviceAggregates> aggregatesByDevice,
            Set<Device> devicesToRescan)
            throws IOException {
        List<Measurement> extremes = new ArrayList<>(subset);
        extremes.addAll(subset);
        DeviceRowConverter rowConverter =
                readSpec.createRowConverter(extremes, session.getPrecision());
        int width = subset.size();

        new DeviceRowIterator(
                        List.of(query),
                        group -> dialect.queryAggregates(session, group, subset, SUMMARY))
                .forEach((result, row) -> {
                    for (int i = 0; i < width; i++) {
                        AggregateAccumulator value =
                                requireNonNull(aggregatesByDevice.get(result.getDevice()))
                                        .values[measurements.indexOf(subset.get(i))];
                        value.count =
                                result.streamLongs(row, 3 * width + i, 3 * width + i + 1).sum();
                        Number min = (Number) rowConverter.convertValue(result, row, i);
                        Number max = (Number) rowConverter.convertValue(result, row, width + i);
                        Column sum = result.getColumnIfPresent(2 * width + i, row);
                        if (value.count > 0
                                && (min == null
                                        || max == null
                                        || sum == null
                                        || !value.setServerResult(
                                                sum.getDouble(row),
                                                min,
                                                max,
                                                isSummed(subset.get(i))))) {
                            devicesToRescan.add(result.getDevice());
                        }
                    }
                });
    }

    /**
     * {@code largestCount} is a lower bound of the row count, and the timestamp count over all the
     * device's series is an upper bound. If they are equal, the row count is exact.
     */
    private boolean isRowCount(long largestCount, DeviceQuery oneDevice) throws IOException {
        if (largestCount < MIN_ROWS_TO_COUNT_ON_SERVER) {
            return false;
        }
        LongAdder times = new LongAdder();
        dialect.queryAggregates(
                        session,
                        oneDevice,
                        measurements.subList(0, 1),
                        List.of(AggregateFunction.COUNT_ROWS))
                .forEach((result, row) -> times.add(result.streamLongs(row, 0, 1).sum()));
        return times.sum() == largestCount;
    }

    private void aggregateRows(DeviceQuery query, Map<Device, DeviceAggregates> aggregatesByDevice)
            throws IOException {
        DeviceRowConverter rowConverter =
                readSpec.createRowConverter(measurements, session.getPrecision());
        int[] numericIndexes =
                numericMeasurements.stream().mapToInt(measurements::indexOf).toArray();
        try (DeviceRowIterator stream =
                new DeviceRowIterator(
                        QuerySizeLimiter.splitQueries(
                                List.of(query), measurements, dialect, session),
                        subset ->
                                dialect.queryRows(
                                        session,
                                        subset,
                                        measurements,
                                        Dialect.NO_LIMIT,
                                        fetchSize))) {
            for (DeviceRowRange rows = stream.next(); rows != null; rows = stream.next()) {
                DeviceAggregates device =
                        aggregatesByDevice.computeIfAbsent(
                                rows.getDevice(),
                                absent -> new DeviceAggregates(measurements.size()));
                for (int row = rows.getStartIndex(); row < rows.getEndIndex(); row++) {
                    device.rowCount++;
                    device.addTime(rows.getTimestamp(row));
                    for (int value = 0; value < measurements.size(); value++) {
                        device.values[value].count +=
                                rows.getColumnIfPresent(value, row) == null ? 0 : 1;
                    }
                    for (int value : numericIndexes) {
                        Number number = (Number) rowConverter.convertValue(rows, row, value);
                        if (number != null) {
                            device.values[value].add(number);
                        }
                    }
                }
            }
        }
    }

    private boolean hasAggregate(AggregateSpec.Kind kind) {
        return aggregates.stream().anyMatch(aggregate -> aggregate.kind == kind);
    }

    private boolean isSummed(Measurement value) {
        return aggregates.stream()
                .anyMatch(spec ->
                        spec.column == value.getIndex()
                                && (spec.kind == AggregateSpec.Kind.SUM
                                        || spec.kind == AggregateSpec.Kind.SUM_OR_ZERO));
    }
}
