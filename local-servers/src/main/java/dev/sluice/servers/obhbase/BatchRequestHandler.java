package dev.sluice.servers.obhbase;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Serves the three generations of batch requests. */
final class BatchRequestHandler {
    private static final int DELETE = 2;
    private static final int PUT = 4;
    private static final int GET = 8;
    private static final int QUERY_AND_DELETE = 14;

    private final FakeDatabase database;
    private final ServerVersion version;
    private final LongAdder discarded = new LongAdder();
    private volatile boolean discarding;

    BatchRequestHandler(FakeDatabase database, ServerVersion version) {
        this.database = database;
        this.version = version;
    }

    void discardWrites(boolean discard) {
        discarding = discard;
    }

    long getDiscardedOperationCount() {
        return discarded.sum();
    }

    static WireWriter createClassicResponse(int code) {
        WireWriter noEntity = new WireWriter().writeZeros(2);
        return new WireWriter().writeVarLong(1).writeStruct(createResult(code, PUT, noEntity));
    }

    /** A write gets one result, however many operations it has. */
    static WireWriter createLogStreamResponse(int code) {
        return createLogStreamResponse(
                List.of(createResult(code, PUT, new WireWriter().writeZeros(4))));
    }

    static WireWriter createFastPutResponse(int code) {
        return WireWriter.createStatus(code).writeByte(PUT).writeVarLong(0);
    }

    WireWriter handleClassicBatch(WireReader in) {
        in.skipText(); // The credential.
        WriteBatch writes = new WriteBatch(in.readText());
        in.skipVarInts(1);
        in.skip(1);
        WireReader operations = in.readStruct();
        int count = operations.readVarInt();
        if (discardIfEnabled(count)) {
            return createClassicResponse(0);
        }
        for (int i = 0; i < count; i++) {
            WireReader operation = operations.readStruct();
            int type = operation.readByte();
            WireReader entity = operation.readStruct();
            @Nullable Object[] key = entity.readValues(false);
            @Nullable Object[] values = new Object[entity.readVarInt()];
            for (int v = 0; v < values.length; v++) {
                entity.skipText();
                values[v] = entity.readValue();
            }
            writes.add(type, key[0], key[1], (Long) requireNonNull(key[2]), values);
        }
        writes.flush();
        return createClassicResponse(0);
    }

    WireWriter handleLogStreamBatch(WireReader in) {
        in.skipText();
        in.skip(2);
        WireReader batch = in.readStruct();
        batch.skip(Long.BYTES);
        WriteBatch writes = new WriteBatch(batch.readText());
        batch.skipVarInts(1);
        batch.skipTexts();
        batch.skipTexts();
        batch.skipVarInts(2); // Flags, and the number of tablets: one, since the proxy routes.
        WireReader tablet = batch.readStruct();
        tablet.skip(Long.BYTES);
        tablet.skipVarInts(1);
        List<WireWriter> found = new ArrayList<>();
        for (int remaining = tablet.readVarInt(); remaining > 0; remaining--) {
            WireReader operation = tablet.readStruct();
            int type = operation.readByte();
            if (type != GET && discardIfEnabled(remaining)) {
                break;
            }
            executeOperation(type, operation, writes).ifPresent(found::add);
        }
        writes.flush();
        return found.isEmpty() ? createLogStreamResponse(0) : createLogStreamResponse(found);
    }

    WireWriter handleFastPut(WireReader in) {
        in.skipText();
        in.skipText();
        in.skipVarInts(1);
        in.skip(1);
        @Nullable Object[] keys = in.readValues(true);
        for (int families = in.readVarInt(); families > 0; families--) {
            WireReader family = in.readStruct();
            WriteBatch writes = new WriteBatch(family.readText());
            int[] keyIndexes = readVarInts(family);
            int[] cellCounts = readVarInts(family);
            if (discardIfEnabled(Arrays.stream(cellCounts).sum())) {
                continue;
            }
            for (int row = 0; row < keyIndexes.length; row++) {
                for (int remaining = cellCounts[row]; remaining > 0; remaining--) {
                    @Nullable Object[] cell = family.readStruct().readValues(true);
                    writes.add(
                            PUT,
                            keys[keyIndexes[row]],
                            cell[0],
                            -(Long) requireNonNull(cell[1]),
                            Arrays.copyOfRange(cell, 2, cell.length));
                }
            }
            writes.flush();
        }
        return createFastPutResponse(0);
    }

    /** Runs one operation of a log-stream batch, and returns its result if it is a get. */
    private Optional<WireWriter> executeOperation(int type, WireReader in, WriteBatch writes) {
        in.skipVarInts(1);
        Query query = type == GET || type == QUERY_AND_DELETE ? readQuery(in.readStruct()) : null;
        in.skipVarInts(1);
        WireReader entity = in.readStruct();
        entity.skipBitmap();
        @Nullable Object[] key = entity.readValues(true);
        entity.skipBitmap();
        if (query == null) {
            // These requests carry T negated.
            writes.add(
                    type, key[0], key[1], -(Long) requireNonNull(key[2]), entity.readValues(true));
        } else if (type == QUERY_AND_DELETE) {
            writes.delete(query);
        } else {
            return Optional.of(executeGet(writes.target, (byte[]) requireNonNull(key[0]), query));
        }
        return Optional.empty();
    }

    private Query readQuery(WireReader in) {
        Query query = new Query();
        in.skipText();
        in.skipBitmap();
        query.readRange(in, true, version);
        in.skipText();
        in.skipTexts();
        in.skip(1);
        query.readFilter(in.readStruct());
        return query;
    }

    /** A get reads only the partition of its routing key. */
    private static WireWriter executeGet(
            FakeDatabase.Target target, byte[] routingKey, Query query) {
        query.qualified = true;
        int partition = target.table().getPartition(routingKey);
        List<Cell> cells =
                target.select(query).stream()
                        .flatMap(List::stream)
                        .filter(cell -> target.table().getPartition(cell.key()) == partition)
                        .toList();
        WireWriter entity = new WireWriter().writeZeros(3).writeVarLong(4L * cells.size());
        cells.forEach(cell -> entity.writeCell(cell, true, true));
        return createResult(0, GET, entity);
    }

    private boolean discardIfEnabled(int operations) {
        if (discarding) {
            discarded.add(operations);
        }
        return discarding;
    }

    private static int[] readVarInts(WireReader in) {
        int[] values = new int[in.readVarInt()];
        Arrays.setAll(values, index -> in.readVarInt());
        return values;
    }

    private static WireWriter createResult(int code, int type, WireWriter entity) {
        return new WireWriter()
                .writeStruct(WireWriter.createStatus(code))
                .writeByte(type)
                .writeStruct(entity)
                .writeVarLong(0);
    }

    private static WireWriter createLogStreamResponse(List<WireWriter> results) {
        WireWriter tablet = new WireWriter().writeVarLong(results.size());
        results.forEach(tablet::writeStruct);
        return new WireWriter().writeVarLong(0).writeVarLong(1).writeStruct(tablet);
    }

    /** The writes of one request, which run in order and share one server timestamp. */
    private final class WriteBatch {
        final FakeDatabase.Target target;
        private final long now = System.currentTimeMillis();
        private final List<Cell> puts = new ArrayList<>();

        WriteBatch(String table) {
            target = database.resolveTarget(table);
        }

        void add(
                int type,
                @Nullable Object key,
                @Nullable Object qualifier,
                long time,
                @Nullable Object[] values) {
            String family = target.family();
            if (family == null || (type != PUT && type != DELETE)) {
                throw ObError.NOT_SUPPORTED.toException();
            }
            if (type == DELETE) {
                delete(createDeleteQuery((byte[]) requireNonNull(key), (byte[]) qualifier, time));
                return;
            }
            byte[] value = {};
            long ttl = Cell.NO_TTL;
            for (Object column : values) {
                if (column instanceof byte[] bytes) {
                    value = bytes;
                } else if (column instanceof Long millis) {
                    ttl = millis;
                }
            }
            puts.add(
                    new Cell(
                            (byte[]) requireNonNull(key),
                            family,
                            (byte[]) requireNonNull(qualifier),
                            time == Long.MAX_VALUE ? now : time,
                            value,
                            ttl));
        }

        void delete(Query query) {
            flush();
            target.table().delete(target.family(), query);
        }

        void flush() {
            target.table().put(puts);
            puts.clear();
        }

        /** A negative time means all versions up to it, and another time that one version. */
        private Query createDeleteQuery(byte[] key, byte @Nullable [] qualifier, long time) {
            Query query = new Query();
            query.from = key;
            query.to = key;
            if (qualifier != null) {
                query.columns.add(qualifier);
            }
            if (time != Long.MAX_VALUE) {
                query.maxVersions = Integer.MAX_VALUE;
                query.minVersion = Math.max(time, 0);
                query.endVersion = time == -Long.MAX_VALUE ? Long.MAX_VALUE : Math.abs(time) + 1;
            }
            return query;
        }
    }
}
