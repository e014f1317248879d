package dev.sluice.iotdb.source.continuous;

import static java.util.Objects.requireNonNull;

import dev.sluice.iotdb.client.Session;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.schema.TimeRange;
import dev.sluice.iotdb.source.split.BucketSplit;
import dev.sluice.iotdb.source.split.DeviceOffset;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Computes offsets before a reader's first poll: for {@code scan.continuous.start = latest}, and
 * for restored offsets whose lower bound is in the future.
 *
 * <p>Release 0.1.0 advanced the lower bound on a future row, and dropped the device's later rows.
 * Its state does not record which rows were dropped. A lower bound within a day of the horizon is
 * typical of a clock that is always ahead, where none was: that device resumes at the horizon. Any
 * other restarts at {@code scan.continuous.start}, which can repeat rows.
 */
final class OffsetInitializer {
    private static final Logger LOG = LoggerFactory.getLogger(OffsetInitializer.class);

    private final DeviceQueries queries;
    private final boolean fromLatest;
    private final BitSet unstartedBuckets = new BitSet();
    private final Map<Device, DeviceOffset> restoredOffsets = new HashMap<>();

    OffsetInitializer(DeviceQueries queries, boolean fromLatest) {
        this.queries = queries;
        this.fromLatest = fromLatest;
    }

    void addSplit(BucketSplit split) {
        unstartedBuckets.set(split.getBucket(), !split.started);
        restoredOffsets.putAll(split.getOffsets());
    }

    /** Returns the new offsets of those {@code devices} that need one. */
    Map<Device, DeviceOffset> computeOffsets(
            Session session, Collection<Device> devices, long firstTime, PollContext poll)
            throws IOException {
        long lowerBound = Math.min(firstTime, poll.horizon + 1);
        Map<Device, DeviceOffset> offsets = new HashMap<>();
        List<Device> startingAtLatest = new ArrayList<>();
        for (Device device : devices) {
            DeviceOffset restored = restoredOffsets.get(device);
            if (restored == null) {
                if (fromLatest && unstartedBuckets.get(BucketSplit.computeBucket(device))) {
                    offsets.put(device, new DeviceOffset(lowerBound));
                    startingAtLatest.add(device);
                }
            } else if (poll.isFarFuture(restored.getLowerBound())) {
                LOG.warn(
                        "The restored offset of device {} is at {}, so its rows before that time may"
                                + " have been dropped. The device restarts at 'scan.continuous.start',"
                                + " which can repeat rows.",
                        device,
                        Instant.ofEpochMilli(poll.toMillis(restored.getLowerBound())));
                offsets.put(device, new DeviceOffset(lowerBound));
                if (fromLatest) {
                    startingAtLatest.add(device);
                }
            } else if (restored.getLowerBound() > poll.horizon + 1) {
                LOG.warn(
                        "The restored offset of device {} is at {}. The device resumes at the current"
                                + " time, and its rows before the current time are not read again.",
                        device,
                        Instant.ofEpochMilli(poll.toMillis(restored.getLowerBound())));
                offsets.put(device, new DeviceOffset(poll.horizon + 1));
            }
        }
        queries.findNewestTimesUpTo(session, startingAtLatest, poll.horizon)
                .forEach((device, time) -> offsets.put(device, new DeviceOffset(time + 1)));
        markFutureRowsEmitted(session, offsets, poll);
        return offsets;
    }

    /**
     * Records the future rows that precede a device's start, or that its restored offset covers.
     */
    private void markFutureRowsEmitted(
            Session session, Map<Device, DeviceOffset> offsets, PollContext poll)
            throws IOException {
        queries.openRows(session, offsets.keySet(), new TimeRange(poll.horizon + 1, Long.MAX_VALUE))
                .forEach((rows, row) -> {
                    DeviceOffset restored = restoredOffsets.get(rows.getDevice());
                    if (restored == null || !restored.isPending(rows.getTimestamp(row))) {
                        requireNonNull(offsets.get(rows.getDevice()))
                                .markEmitted(rows.getTimestamp(row), poll.lateness, poll.horizon);
                    }
                });
    }
}
