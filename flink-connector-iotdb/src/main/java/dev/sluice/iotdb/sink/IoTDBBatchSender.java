package dev.sluice.iotdb.sink;

import dev.sluice.common.client.RetriableException;
import dev.sluice.iotdb.client.Session;
import dev.sluice.iotdb.sink.buffer.DeviceRowGroup;
import dev.sluice.iotdb.sink.buffer.RowBuffer;
import dev.sluice.iotdb.sink.request.LeaderRouter;
import dev.sluice.iotdb.sink.request.ModelWriter;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Sends the batches of one worker thread. Sending a batch is idempotent. */
final class IoTDBBatchSender implements Closeable {
    private final ModelWriter modelWriter;

    private final LeaderRouter router;
    private final StaleValueDetector staleValueDetector;

    IoTDBBatchSender(IoTDBSinkConfig config, ModelWriter modelWriter) {
        this.modelWriter = modelWriter;

        this.router = new LeaderRouter(config.getConnection(), config.followLeaders);
        this.staleValueDetector = new StaleValueDetector(config.getTable());
    }

    void send(RowBuffer batch) throws IOException {
        try {
            List<DeviceRowGroup> groups = DeviceRowGroup.groupByDevice(batch);
            modelWriter.prepare(router.getAnySession(), batch, groups);
            if (batch.isInsertOnly()) {
                insert(batch, groups);
            } else {
                applyChanges(batch, new DeduplicatedChanges(batch, groups));
            }
        } catch (RetriableException e) {
            router.clearCache();
            throw e;
        }
    }

    List<String> listDatabases(Session session) throws IOException {
        return modelWriter.listDatabases(session);
    }

    @Override
    public void close() {
        router.close();
    }

    /** Writes before it clears, so that a reader never finds an updated point missing. */
    private void applyChanges(RowBuffer batch, DeduplicatedChanges changes) throws IOException {
        modelWriter.clearNulls(router.getAnySession(), batch, changes.deletes);
        insert(batch, changes.replacements);
        List<DeviceRowGroup> stale =
                staleValueDetector.findStaleRows(
                        router.getAnySession(), batch, changes.replacements);
        if (modelWriter.clearNulls(router.getAnySession(), batch, stale)) {
            insert(batch, stale);
        }
        insert(batch, changes.inserts);
    }

    private void insert(RowBuffer batch, List<DeviceRowGroup> groups) throws IOException {
        for (Map.Entry<Session, List<DeviceRowGroup>> entry :
                router.groupBySession(groups).entrySet()) {
            modelWriter.insert(entry.getKey(), batch, entry.getValue(), router);
        }
    }
}
