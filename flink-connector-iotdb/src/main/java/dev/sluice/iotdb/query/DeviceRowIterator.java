package dev.sluice.iotdb.query;

import dev.sluice.iotdb.client.IoTDBServerException;
import dev.sluice.iotdb.converter.DeviceRowRange;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Runs queries in sequence. The tree model rejects a query over devices whose series differ in
 * type, so such a query is repeated for each device.
 */
@Internal
public final class DeviceRowIterator implements Closeable {
    private final Query query;
    private final Deque<DeviceQuery> pending;
    private @Nullable DeviceResultSet result;

    /** One of the {@link Dialect}'s queries. */
    @FunctionalInterface
    public interface Query {
        DeviceResultSet run(DeviceQuery deviceQuery) throws IOException;
    }

    public DeviceRowIterator(List<DeviceQuery> deviceQueries, Query query) {
        this.query = query;
        this.pending = new ArrayDeque<>(deviceQueries);
    }

    /** Returns the next rows of one device, or null at the end. */
    public @Nullable DeviceRowRange next() throws IOException {
        while (true) {
            DeviceRowRange rows = result == null ? null : result.next();
            if (rows != null) {
                return rows;
            }
            close();
            if (pending.isEmpty()) {
                return null;
            }
            open(pending.remove());
        }
    }

    /** Visits every row, and closes this iterator. */
    public void forEach(DeviceRowRange.Visitor visitor) throws IOException {
        try (DeviceRowIterator self = this) {
            for (DeviceRowRange rows = self.next(); rows != null; rows = self.next()) {
                rows.forEach(visitor);
            }
        }
    }

    @Override
    public void close() throws IOException {
        DeviceResultSet open = result;
        result = null;
        if (open != null) {
            open.close();
        }
    }

    private void open(DeviceQuery deviceQuery) throws IOException {
        try {
            result = query.run(deviceQuery);
        } catch (IoTDBServerException e) {
            if (e.getCode() != IoTDBServerException.SEMANTIC_ERROR
                    || deviceQuery.getDevices().size() == 1) {
                throw e;
            }
            deviceQuery
                    .getDevices()
                    .forEach(device -> pending.add(deviceQuery.forDevices(List.of(device))));
        }
    }
}
