package dev.sluice.iotdb.sink.request;

import dev.sluice.iotdb.client.Session;
import dev.sluice.iotdb.sink.buffer.DeviceRowGroup;
import dev.sluice.iotdb.sink.buffer.RowBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;

/** Splits row groups into requests of limited size. */
final class RequestSplitter {
    /** Larger requests are no faster, and cost heap on both sides. */
    private static final int TARGET_BYTES = 4 * 1024 * 1024;

    private RequestSplitter() {}

    /**
     * Splits a group if necessary.
     *
     * @param groupBytes the overhead of a group
     * @param rowBytes the overhead of each row of a group
     */
    static List<List<DeviceRowGroup>> splitRequests(
            List<DeviceRowGroup> groups,
            RowBuffer batch,
            TabletEncoder encoder,
            Session session,
            ToIntFunction<DeviceRowGroup> groupBytes,
            ToIntFunction<DeviceRowGroup> rowBytes) {
        int limit = Math.min(TARGET_BYTES, session.getMaxRequestBytes() / 2);
        List<List<DeviceRowGroup>> requests = new ArrayList<>();
        List<DeviceRowGroup> request = new ArrayList<>();
        long bytes = 0;
        for (DeviceRowGroup group : groups) {
            int extra = rowBytes.applyAsInt(group);
            int start = 0;
            bytes += groupBytes.applyAsInt(group);
            for (int i = 0; i < group.getRowCount(); i++) {
                int size = extra + encoder.getMaxRowBytes(batch, group.getRows()[i]);
                if (bytes + size > limit && (i > start || !request.isEmpty())) {
                    if (i > start) {
                        request.add(group.slice(start, i));
                    }
                    requests.add(request);
                    request = new ArrayList<>();
                    bytes = groupBytes.applyAsInt(group);
                    start = i;
                }
                bytes += size;
            }
            request.add(start == 0 ? group : group.slice(start, group.getRowCount()));
        }
        if (!request.isEmpty()) {
            requests.add(request);
        }
        return requests;
    }
}
