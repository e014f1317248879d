package dev.sluice.servers.obhbase;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.servers.PortAllocator;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** Serves gets, scans and the region locator. */
final class ReadRequestHandler {
    private static final int START = 0;
    private static final int END = 2;

    private final FakeDatabase database;
    private final ServerVersion version;
    private final ObjectMapper json = new ObjectMapper();
    private final Map<Long, Iterator<List<Cell>>> sessions = new ConcurrentHashMap<>();
    private final AtomicLong sessionIds = new AtomicLong();
    private final LongAdder scannedCells = new LongAdder();

    ReadRequestHandler(FakeDatabase database, ServerVersion version) {
        this.database = database;
        this.version = version;
    }

    void expireSessions() {
        sessions.clear();
    }

    long getScannedCellCount() {
        return scannedCells.sum();
    }

    WireWriter handleGet(WireReader in) {
        Query query = new Query();
        FakeDatabase.Target target = readQuery(in, query);
        return encodeRows(target.select(query).stream().flatMap(List::stream).toList(), query);
    }

    WireWriter handleScan(WireReader in) {
        Query query = new Query();
        FakeDatabase.Target target = readQuery(in.readStruct(), query);
        long session = in.readVarLong();
        int step = in.readByte();
        if (step == START) {
            session = sessionIds.incrementAndGet();
            sessions.put(session, target.select(query).iterator());
        }
        Iterator<List<Cell>> remainingRows = sessions.remove(session);
        if (remainingRows == null) {
            throw ObError.SESSION_NOT_EXIST.toException();
        }
        List<Cell> page = new ArrayList<>();
        for (int left = query.rowsPerPage;
                step != END && left > 0 && remainingRows.hasNext();
                left--) {
            page.addAll(remainingRows.next());
        }
        scannedCells.add(page.size());
        boolean more = step != END && remainingRows.hasNext();
        if (more) {
            sessions.put(session, remainingRows);
        }
        return new WireWriter()
                .writeStruct(encodeRows(page, query))
                .writeByte(more ? 0 : 1)
                .writeVarLong(session);
    }

    WireWriter handleRegions(WireReader in) {
        in.skipText();
        in.skip(1);
        try {
            String name = json.readTree(in.readText()).path("table_name").asText();
            List<List<Object>> partitions = new ArrayList<>();
            for (String bound : database.resolveTarget(name).table().getUpperBounds()) {
                // The table, the tablet, the upper bound, the replica, and that it leads.
                partitions.add(List.of(0, partitions.size() + 1, bound, 0, 1));
            }
            Map<String, Object> locations =
                    Map.of(
                            "table_id_dict", List.of(1),
                            "replica_dict", List.of(List.of(PortAllocator.LOOPBACK, 2882)),
                            "partitions", partitions);
            return new WireWriter()
                    .writeStruct(WireWriter.createStatus(0))
                    .writeText(json.writeValueAsString(locations));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private FakeDatabase.Target readQuery(WireReader in, Query query) {
        in.skipText();
        FakeDatabase.Target target = database.resolveTarget(in.readText());
        query.qualified = target.family() == null;
        in.skipVarInts(1);
        if (version.isAtLeast(4)) {
            in.skip(Long.BYTES); // The tablet.
        } else {
            in.skipVarInts(1); // The partition.
        }
        in.skip(2);
        WireReader fields = in.readStruct();
        query.readRange(fields, false, version);
        fields.skipTexts(); // The columns of the SQL table.
        fields.skipText(); // A filter on them.
        fields.skipVarInts(2); // The limit and the offset.
        fields.skip(1); // The direction.
        fields.skipText(); // The index.
        fields.skipVarInts(2); // The most cells and bytes in a page.
        query.readFilter(fields.readStruct());
        if (fields.hasRemaining()) {
            fields.skipTexts();
            fields.skipVarInts(1);
        }
        if (fields.hasRemaining()) {
            readParameters(fields.readStruct(), query);
        }
        return target;
    }

    private static void readParameters(WireReader in, Query query) {
        if (in.hasRemaining()) {
            in.skip(1);
            int caching = in.readVarInt();
            if (caching > 0) {
                query.rowsPerPage = caching;
            }
        }
    }

    private static WireWriter encodeRows(List<Cell> cells, Query query) {
        WireWriter data = new WireWriter();
        cells.forEach(cell -> data.writeCell(cell, query.qualified, false));
        WireWriter response = new WireWriter().writeVarLong(4);
        List.of("K", "Q", "T", "V").forEach(response::writeText);
        return response.writeVarLong(cells.size()).writeWithLength(data);
    }
}
