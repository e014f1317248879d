package dev.sluice.iotdb.sink;

import static java.util.Objects.requireNonNull;

import dev.sluice.iotdb.client.Session;
import dev.sluice.iotdb.query.DeviceRowIterator;
import dev.sluice.iotdb.query.Dialect;
import dev.sluice.iotdb.query.PointQueryBuilder;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.schema.Measurement;
import dev.sluice.iotdb.schema.TableMapping;
import dev.sluice.iotdb.sink.buffer.DeviceRowGroup;
import dev.sluice.iotdb.sink.buffer.RowBuffer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Finds updates with a NULL where a value is stored. A delete costs a request and slows later
 * reads, so the written rows are read back first.
 */
final class StaleValueDetector {
    private static final int FETCH_SIZE = 10_000;

    private final List<Measurement> values;
    private final int[] clearable;
    private final Dialect dialect;

    StaleValueDetector(TableMapping table) {
        this.values = table.getMeasurements();
        // An attribute belongs to the device, not to the point that is being updated.
        this.clearable =
                IntStream.range(0, values.size())
                        .filter(i -> values.get(i).getRole() != Measurement.Role.ATTRIBUTE)
                        .toArray();
        this.dialect = Dialect.create(table.getLayout());
    }

    /** A row that cannot be read back, for example without the privilege, counts as stale. */
    List<DeviceRowGroup> findStaleRows(
            Session session, RowBuffer batch, List<DeviceRowGroup> updates) throws IOException {
        NavigableMap<Device, NavigableSet<Long>> points = new TreeMap<>();
        Map<Device, Map<Long, Integer>> candidates = new HashMap<>();
        for (DeviceRowGroup group : updates) {
            for (int row : group.getRows()) {
                if (Arrays.stream(clearable).anyMatch(value -> !batch.hasValue(row, value))) {
                    PointQueryBuilder.addPoint(points, group.getDevice(), batch.getTimestamp(row));
                    candidates
                            .computeIfAbsent(group.getDevice(), device -> new HashMap<>())
                            .put(batch.getTimestamp(row), row);
                }
            }
        }
        new DeviceRowIterator(
                        PointQueryBuilder.buildQueries(points, dialect),
                        query ->
                                dialect.queryRows(
                                        session, query, values, Dialect.NO_LIMIT, FETCH_SIZE))
                .forEach((stored, storedRow) -> {
                    Map<Long, Integer> deviceCandidates =
                            requireNonNull(candidates.get(stored.getDevice()));
                    Integer row = deviceCandidates.get(stored.getTimestamp(storedRow));
                    if (row != null
                            && Arrays.stream(clearable)
                                    .allMatch(value ->
                                            batch.hasValue(row, value)
                                                    || stored.getColumnIfPresent(value, storedRow)
                                                            == null)) {
                        deviceCandidates.remove(stored.getTimestamp(storedRow));
                    }
                });
        List<DeviceRowGroup> stale = new ArrayList<>();
        for (DeviceRowGroup group : updates) {
            Map<Long, Integer> staleRows = candidates.getOrDefault(group.getDevice(), Map.of());
            DeduplicatedChanges.addMatchingRows(
                    group.getDevice(),
                    group.getRows(),
                    row -> staleRows.containsKey(batch.getTimestamp(row)),
                    stale);
        }
        return stale;
    }
}
