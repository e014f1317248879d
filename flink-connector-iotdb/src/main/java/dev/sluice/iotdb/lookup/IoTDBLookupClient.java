package dev.sluice.iotdb.lookup;

import static java.util.Objects.requireNonNull;

import dev.sluice.common.lookup.LookupBackend;
import dev.sluice.iotdb.client.Connection;
import dev.sluice.iotdb.client.IoTDBServerException;
import dev.sluice.iotdb.client.Session;
import dev.sluice.iotdb.converter.DeviceRowConverter;
import dev.sluice.iotdb.converter.DeviceRowRange;
import dev.sluice.iotdb.query.DeviceQuery;
import dev.sluice.iotdb.query.DeviceRowIterator;
import dev.sluice.iotdb.query.Dialect;
import dev.sluice.iotdb.query.PointQueryBuilder;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.schema.Measurement;
import dev.sluice.iotdb.schema.TimeRange;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.function.ThrowingRunnable;

/** Looks up many keys with few queries. */
final class IoTDBLookupClient implements LookupBackend.Client<LookupKey> {
    private static final int FETCH_SIZE = 10_000;

    private final IoTDBLookupBackend backend;
    private final Connection connection;
    private final Dialect dialect;
    private final List<Measurement> values;

    IoTDBLookupClient(IoTDBLookupBackend backend) {
        this.backend = backend;
        this.connection = new Connection(backend.connection);
        this.dialect = Dialect.create(backend.readSpec.getLayout());
        this.values =
                backend.hasTimeKey()
                        ? backend.readSpec.getSelectedMeasurements(false)
                        : backend.readSpec.getMeasurements();
    }

    @Override
    public Map<LookupKey, List<RowData>> fetch(Set<LookupKey> keys) throws IOException {
        Session session = connection.getSession();
        dialect.validateRead(
                session,
                backend.readSpec.getTable(),
                /* listsDevices= */ false,
                /* mustExist= */ true);
        DeviceRowConverter rowConverter =
                backend.readSpec.createRowConverter(values, session.getPrecision());
        TimeRange timeRange = backend.readSpec.getFilter().getTimeRange(session.getPrecision());
        Map<LookupKey, List<RowData>> rowsByKey = new HashMap<>();
        Dialect.RowVisitor collector =
                (rows, row, time) -> {
                    if (timeRange.contains(time)) {
                        RowData output = rowConverter.convertRow(rows, row, time);
                        rowsByKey.put(backend.createKey(rows.getDevice(), output), List.of(output));
                    }
                };
        if (backend.hasTimeKey()) {
            fetchPoints(session, keys, collector);
        } else {
            fetchLatest(session, keys, collector);
        }
        return rowsByKey;
    }

    @Override
    public void close() {
        connection.close();
    }

    private void fetchPoints(Session session, Set<LookupKey> keys, Dialect.RowVisitor collector)
            throws IOException {
        NavigableMap<Device, NavigableSet<Long>> points = new TreeMap<>();
        for (LookupKey key : keys) {
            backend.findTimestamp(key, session.getPrecision())
                    .ifPresent(time -> PointQueryBuilder.addPoint(points, key.device, time));
        }
        DeviceRowIterator.Query query =
                deviceQuery ->
                        dialect.queryRows(
                                session, deviceQuery, values, Dialect.NO_LIMIT, FETCH_SIZE);
        DeviceRowRange.Visitor pointFilter =
                (rows, row) -> {
                    if (requireNonNull(points.get(rows.getDevice()))
                            .contains(rows.getTimestamp(row))) {
                        collector.visit(rows, row, rows.getTimestamp(row));
                    }
                };
        for (DeviceQuery deviceQuery : PointQueryBuilder.buildQueries(points, dialect)) {
            readIfTableExists(
                    () -> new DeviceRowIterator(List.of(deviceQuery), query).forEach(pointFilter));
        }
    }

    private void fetchLatest(Session session, Set<LookupKey> keys, Dialect.RowVisitor collector)
            throws IOException {
        List<Device> devices =
                keys.stream()
                        .map(key -> key.device)
                        .distinct()
                        .sorted()
                        .collect(Collectors.toList());
        for (List<Device> group :
                dialect.partitionDevices(devices, backend.readSpec.getMaxDevicesPerQuery())) {
            readIfTableExists(() -> dialect.forEachLatestRow(session, group, values, collector));
        }
    }

    /** If a key selects the table, a missing table is a missing key. */
    private void readIfTableExists(ThrowingRunnable<IOException> query) throws IOException {
        try {
            query.run();
        } catch (IoTDBServerException e) {
            if (!e.isMissingTable() || !backend.readSpec.getLayout().hasDynamicTableName()) {
                throw e;
            }
        }
    }
}
