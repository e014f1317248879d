package dev.sluice.iotdb.source.continuous;

import dev.sluice.iotdb.source.split.BucketSplit;
import dev.sluice.iotdb.source.split.IoTDBSplit;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import org.apache.flink.connector.base.source.reader.RecordsBySplits;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.base.source.reader.splitreader.SplitReader;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsChange;
import org.jspecify.annotations.Nullable;

/** Runs a {@link DevicePoller} on Flink's fetcher thread. */
final class ContinuousSplitReader implements SplitReader<PollEvent, IoTDBSplit> {
    private final DevicePoller poller;

    /** Flink requires an assigned split's id for each record; the emitter does not use it. */
    private String anySplitId = "";

    private @Nullable Thread fetchingThread;
    private boolean aborted;

    ContinuousSplitReader(DevicePoller poller) {
        this.poller = poller;
    }

    @Override
    public void handleSplitsChanges(SplitsChange<IoTDBSplit> splitsChange) {
        for (IoTDBSplit split : splitsChange.splits()) {
            poller.addSplit(split.castTo(BucketSplit.class));
            anySplitId = split.splitId();
        }
    }

    /**
     * Repeats a {@link PollEvent.RowsEvent} once for each row, so that a row needs no wrapper
     * object.
     */
    @Override
    public RecordsWithSplitIds<PollEvent> fetch() throws IOException {
        try {
            if (setFetchingThread(Thread.currentThread())) {
                PollEvent event = poller.fetchEvent();
                int count =
                        event instanceof PollEvent.RowsEvent
                                ? ((PollEvent.RowsEvent) event).rowIndexes.length
                                : 1;
                return new RecordsBySplits<>(
                        Map.of(anySplitId, Collections.nCopies(count, event)), Set.of());
            }
        } catch (IOException e) {
            if (setFetchingThread(null)) {
                throw e;
            }
        } finally {
            setFetchingThread(null);
        }
        return new RecordsBySplits<>(Map.of(), Set.of());
    }

    @Override
    public void wakeUp() {
        // Splits are added once, before the first fetch, so only abortFetch() needs to end one.
    }

    @Override
    public void close() {
        poller.close();
    }

    /** Ends the current and all later fetches, also during a backoff or a blocked request. */
    synchronized void abortFetch() {
        aborted = true;
        if (fetchingThread != null) {
            fetchingThread.interrupt();
        }
        poller.close();
    }

    /** Returns false after {@link #abortFetch}, whose interrupt must not reach Flink's queue. */
    private synchronized boolean setFetchingThread(@Nullable Thread thread) {
        fetchingThread = thread;
        if (aborted) {
            Thread.interrupted();
        }
        return !aborted;
    }
}
