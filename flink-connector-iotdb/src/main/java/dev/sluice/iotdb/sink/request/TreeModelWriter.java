package dev.sluice.iotdb.sink.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.common.collection.ListPartitioner;
import dev.sluice.iotdb.client.Session;
import dev.sluice.iotdb.client.TreePaths;
import dev.sluice.iotdb.schema.Measurement;
import dev.sluice.iotdb.sink.buffer.DeviceRowGroup;
import dev.sluice.iotdb.sink.buffer.RowBuffer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.apache.iotdb.service.rpc.thrift.TSInsertRecordsReq;
import org.apache.iotdb.service.rpc.thrift.TSInsertTabletsReq;

/**
 * Writes the tree model: a tablet for each device with enough rows, and records for the rest.
 *
 * <p>With {@code wal_mode=SYNC} each tablet awaits a disk sync, while the records of a request
 * share one. Only an administrator can query that setting, so small groups are sent as records
 * until a probe tablet shows low latency.
 */
@Internal
public final class TreeModelWriter implements ModelWriter {
    private static final int MIN_TABLET_ROWS = 3;
    private static final int MIN_SYNCED_TABLET_ROWS = 300;

    /** The server waits 3 ms before it syncs its log. */
    private static final long MAX_UNSYNCED_LATENCY_NANOS = TimeUnit.MICROSECONDS.toNanos(2_500);

    private static final int PROBES_PER_BATCH = 8;
    private static final int MAX_SERIES_PER_DELETE = 1_000;
    private static final int THRIFT_BYTES_PER_ITEM = 32;

    private final TabletEncoder encoder;
    private final List<String> names;
    private final int nameBytes;
    private final boolean aligned;
    private final SeriesTypeValidator typeValidator;
    private boolean useTablets;

    public TreeModelWriter(
            List<Measurement> values, boolean aligned, SeriesTypeValidator typeValidator) {
        this.encoder = new TabletEncoder(values);
        this.names =
                values.stream()
                        .map(value -> TreePaths.quoteIfNeeded(value.getName()))
                        .collect(Collectors.toList());
        this.nameBytes =
                names.stream()
                        .mapToInt(name -> name.getBytes(UTF_8).length + 2 * Integer.BYTES)
                        .sum();
        this.aligned = aligned;
        this.typeValidator = typeValidator;
    }

    @Override
    public void prepare(Session session, RowBuffer batch, List<DeviceRowGroup> groups)
            throws IOException {
        typeValidator.validateRows(session, batch, groups);
    }

    @Override
    public void insert(
            Session session, RowBuffer batch, List<DeviceRowGroup> groups, LeaderRouter router)
            throws IOException {
        List<DeviceRowGroup> tablets = new ArrayList<>();
        List<DeviceRowGroup> records = new ArrayList<>();
        int probeCount = 0;
        for (DeviceRowGroup group : groups) {
            if (group.getRowCount() < MIN_TABLET_ROWS) {
                records.add(group);
            } else if (useTablets || group.getRowCount() >= MIN_SYNCED_TABLET_ROWS) {
                tablets.add(group);
            } else if (probeCount++ < PROBES_PER_BATCH) {
                probeTabletLatency(session, batch, group, router);
            } else {
                records.add(group);
            }
        }
        for (List<DeviceRowGroup> request :
                RequestSplitter.splitRequests(
                        tablets, batch, encoder, session, this::getHeaderBytes, group -> 0)) {
            sendTablets(session, batch, request, router);
        }
        for (List<DeviceRowGroup> request :
                RequestSplitter.splitRequests(
                        records, batch, encoder, session, group -> 0, this::getHeaderBytes)) {
            sendRecords(session, batch, request, router);
        }
    }

    @Override
    public boolean clearNulls(Session session, RowBuffer batch, List<DeviceRowGroup> groups)
            throws IOException {
        NavigableMap<Long, List<String>> seriesByTime = new TreeMap<>();
        for (DeviceRowGroup group : groups) {
            for (int row : group.getRows()) {
                List<String> series =
                        seriesByTime.computeIfAbsent(
                                batch.getTimestamp(row), time -> new ArrayList<>());
                for (int value = 0; value < names.size(); value++) {
                    if (!batch.hasValue(row, value)) {
                        series.add(group.getDevice().getPath() + "." + names.get(value));
                    }
                }
            }
        }
        for (Map.Entry<Long, List<String>> point : seriesByTime.entrySet()) {
            for (List<String> series :
                    ListPartitioner.partitionBySize(point.getValue(), MAX_SERIES_PER_DELETE)) {
                session.deletePoints(series, point.getKey());
            }
        }
        return false;
    }

    @Override
    public List<String> listDatabases(Session session) throws IOException {
        return session.query("SHOW DATABASES").readFirstColumn().stream()
                .map(TreePaths::parseLevels)
                .filter(typeValidator::overlapsWrites)
                .map(TreePaths::formatSqlPath)
                .collect(Collectors.toList());
    }

    /** Sends the first row separately, so that the latency excludes series creation. */
    private void probeTabletLatency(
            Session session, RowBuffer batch, DeviceRowGroup group, LeaderRouter router)
            throws IOException {
        sendTablets(session, batch, List.of(group.slice(0, 1)), router);
        long start = System.nanoTime();
        sendTablets(session, batch, List.of(group.slice(1, group.getRowCount())), router);
        useTablets = System.nanoTime() - start < MAX_UNSYNCED_LATENCY_NANOS;
    }

    private void sendTablets(
            Session session, RowBuffer batch, List<DeviceRowGroup> groups, LeaderRouter router)
            throws IOException {
        TSInsertTabletsReq request = new TSInsertTabletsReq().setIsAligned(aligned);
        for (DeviceRowGroup group : groups) {
            int[] values = encoder.findPresentValues(batch, group.getRows());
            int[] sizes = encoder.getColumnSizes(batch, group.getRows(), values);
            ByteBuffer columns =
                    ByteBuffer.allocate(TabletEncoder.getCapacity(sizes, group.getRowCount()));
            TabletEncoder.putNullMasks(
                    encoder.putColumns(batch, group.getRows(), values, sizes, columns),
                    group.getRowCount(),
                    columns);
            List<Integer> types = new ArrayList<>(values.length);
            for (int value : values) {
                types.add(encoder.getTypeCode(value));
            }
            request.addToPrefixPaths(group.getDevice().getPath());
            request.addToMeasurementsList(getNames(values));
            request.addToTypesList(types);
            request.addToTimestampsList(encoder.encodeTimestamps(batch, group.getRows()));
            request.addToValuesList(columns.flip());
            request.addToSizeList(group.getRowCount());
        }
        router.updateLeaders(session.insert(request), groups, group -> 1);
    }

    private void sendRecords(
            Session session, RowBuffer batch, List<DeviceRowGroup> groups, LeaderRouter router)
            throws IOException {
        TSInsertRecordsReq request = new TSInsertRecordsReq().setIsAligned(aligned);
        for (DeviceRowGroup group : groups) {
            for (int row : group.getRows()) {
                int[] values = encoder.findPresentValues(batch, new int[] {row});
                request.addToPrefixPaths(group.getDevice().getPath());
                request.addToMeasurementsList(getNames(values));
                request.addToTimestamps(batch.getTimestamp(row));
                request.addToValuesList(encoder.encodeRecord(batch, row, values));
            }
        }
        router.updateLeaders(session.insert(request), groups, group -> group.getRowCount());
    }

    private List<String> getNames(int[] values) {
        if (values.length == names.size()) {
            return names;
        }
        List<String> selectedNames = new ArrayList<>(values.length);
        for (int value : values) {
            selectedNames.add(names.get(value));
        }
        return selectedNames;
    }

    private int getHeaderBytes(DeviceRowGroup group) {
        // A char takes at most three bytes in UTF-8.
        return 3 * group.getDevice().getPath().length() + nameBytes + THRIFT_BYTES_PER_ITEM;
    }
}
