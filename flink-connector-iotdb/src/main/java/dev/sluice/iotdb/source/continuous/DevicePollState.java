package dev.sluice.iotdb.source.continuous;

import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.source.split.DeviceOffset;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;

/**
 * The poller's state of one device. Its offset is ahead of the checkpointed one by the rows that
 * are queued for the reader.
 *
 * <p>A row with a NULL measurement is deferred, because a later insert may add that value: it is
 * not recorded in the offset, so a later poll or a restored reader reads it again. Later rows are
 * deferred too, which keeps the device's rows in timestamp order.
 */
final class DevicePollState {
    /** Above this count of future rows, a poll reads only the newest of them again. */
    private static final int MAX_REREAD_FUTURE_ROWS = 100;

    final Device device;

    /** The largest timestamp that has been read. */
    long newestTime = Long.MIN_VALUE;

    /** Whether it has been read since the reader started. */
    boolean visited;

    private final DeviceOffset offset;

    /** Maps the timestamp of each deferred row to the System.nanoTime() of its first read. */
    private final NavigableMap<Long, Long> deferredRows = new TreeMap<>();

    private boolean hasRows;

    /** Whether it has had new rows since its first read. */
    private boolean hasNewRows;

    /** The timestamp of the most recently discovered row. */
    private long lastRowTime = Long.MIN_VALUE;

    private long lastRowNanos = System.nanoTime();

    /** The largest timestamp read, excluding future rows; Long.MIN_VALUE if there is none. */
    private long eventTime = Long.MIN_VALUE;

    private long eventTimeNanos;

    /** The largest timestamp known to be stored, excluding future rows. */
    private long storedTime = Long.MIN_VALUE;

    DevicePollState(Device device, DeviceOffset offset) {
        this.device = device;
        this.offset = offset;
        offset.findNewest().ifPresent(time -> recordNewRow(time, lastRowNanos));
    }

    /** Returns the timestamp at which the next read starts. */
    long getLowerBound() {
        return offset.getLowerBound();
    }

    /** Keeps the lower bound at or below every deferred row, and independent of future rows. */
    long getOffsetLimit(PollContext poll) {
        return deferredRows.isEmpty()
                ? poll.horizon
                : Math.min(poll.horizon, deferredRows.firstKey());
    }

    /** Returns the smallest timestamp that the device may still emit within the lateness. */
    OptionalLong getWatermarkBound(PollContext poll) {
        return eventTime == Long.MIN_VALUE
                ? OptionalLong.empty()
                : OptionalLong.of(
                        Math.min(
                                DeviceOffset.computeLowerBound(eventTime, poll.lateness),
                                getOffsetLimit(poll)));
    }

    /** Returns whether the watermark may pass this device. Future rows are not activity here. */
    boolean isIdle(PollContext poll) {
        return poll.startNanos - eventTimeNanos > poll.idleTimeoutNanos
                && deferredRows.floorKey(poll.horizon) == null;
    }

    /** Returns whether the device has had a new row within the idle timeout. */
    boolean isActive(PollContext poll) {
        return hasNewRows && poll.startNanos - lastRowNanos <= poll.idleTimeoutNanos;
    }

    boolean hasRowsUpTo(long time) {
        return time < offset.getLowerBound() || (hasRows && time <= newestTime);
    }

    /** Returns whether the device is writing rows that precede one of its future rows. */
    boolean isWritingBehindFutureRow() {
        return newestTime > eventTime && newestTime > lastRowTime;
    }

    /** Returns whether the last cache can miss a write other than a row within the lateness. */
    boolean needsUncheckedRead(PollContext poll) {
        long newestEmitted = offset.findNewest().orElse(Long.MIN_VALUE);
        return hasDeferredRows()
                || DeviceOffset.computeLowerBound(newestEmitted, poll.lateness)
                        > offset.getLowerBound();
    }

    boolean hasExpiredRow(PollContext poll) {
        return hasDeferredRows()
                && deferredRows.values().stream().anyMatch(nanos -> isExpired(nanos, poll));
    }

    /**
     * Returns where to resume reading after the horizon, if the device has too many future rows to
     * read in each poll. A new row in the skipped range is read when the horizon reaches it.
     */
    OptionalLong findFutureRangeStart(PollContext poll) {
        if (!visited || offset.countAfter(poll.horizon) <= MAX_REREAD_FUTURE_ROWS) {
            return OptionalLong.empty();
        }
        Long firstDeferred = deferredRows.higherKey(poll.horizon);
        long start = DeviceOffset.computeLowerBound(newestTime, poll.lateness);
        return OptionalLong.of(
                Math.max(
                        poll.horizon + 1,
                        firstDeferred == null ? start : Math.min(start, firstDeferred)));
    }

    /** Records the timestamp of a stored row, which must have been queried before the next read. */
    void recordStoredTime(long time, PollContext poll) {
        if (time <= poll.horizon) {
            storedTime = Math.max(storedTime, time);
        }
    }

    /**
     * Counts the future rows that the horizon has reached, unless an older row was written after
     * them: then they are outliers, and not the device's clock.
     */
    void advanceEventTime(PollContext poll, long nowNanos) {
        if (lastRowTime > eventTime) {
            long limit = Math.min(lastRowTime, poll.horizon);
            Long deferred = deferredRows.floorKey(limit);
            long time =
                    Math.max(
                            offset.findNewestUpTo(limit).orElse(Long.MIN_VALUE),
                            deferred == null ? Long.MIN_VALUE : deferred);
            if (time > eventTime) {
                eventTime = time;
                eventTimeNanos = nowNanos;
            }
        }
    }

    /**
     * Returns the indexes of the rows to emit, from {@code from} up to {@code to} exclusive, and
     * records them in the offset. Timestamps must ascend over all calls of one poll.
     */
    int[] selectRows(
            int from,
            int to,
            IntToLongFunction timeAt,
            IntPredicate isIncomplete,
            PollContext poll,
            long nowNanos) {
        // A row before this timestamp is outside the lateness, so it waits for no further value.
        long finalBefore =
                DeviceOffset.computeLowerBound(Math.max(storedTime, eventTime), poll.lateness);
        boolean mayDefer = poll.incompleteRowTimeoutNanos > 0;
        int[] selected = new int[to - from];
        int count = 0;
        for (int row = from; row < to; row++) {
            long time = timeAt.applyAsLong(row);
            if (!offset.isPending(time)) {
                continue;
            }
            Long deferredNanos = deferredRows.isEmpty() ? null : deferredRows.remove(time);
            if (deferredNanos == null) {
                recordNewRow(time, nowNanos);
            }
            if (mayDefer
                    && time >= finalBefore
                    && (deferredNanos == null || !isExpired(deferredNanos, poll))
                    && (isIncomplete.test(row)
                            || (hasDeferredRows() && deferredRows.firstKey() < time))) {
                deferredRows.put(time, deferredNanos == null ? nowNanos : deferredNanos);
            } else {
                selected[count++] = row;
            }
        }
        long limit = getOffsetLimit(poll);
        for (int i = 0; i < count; i++) {
            offset.markEmitted(timeAt.applyAsLong(selected[i]), poll.lateness, limit);
        }
        advanceEventTime(poll, nowNanos);
        return Arrays.copyOf(selected, count);
    }

    /** Ends a complete read. An expired row that is still deferred has been deleted. */
    void finishRead(PollContext poll) {
        visited = true;
        deferredRows.values().removeIf(nanos -> isExpired(nanos, poll));
    }

    private boolean hasDeferredRows() {
        return !deferredRows.isEmpty();
    }

    private void recordNewRow(long time, long nowNanos) {
        hasRows = true;
        newestTime = Math.max(newestTime, time);
        hasNewRows = visited;
        lastRowTime = time;
        lastRowNanos = nowNanos;
    }

    private static boolean isExpired(long deferredNanos, PollContext poll) {
        return poll.startNanos - deferredNanos >= poll.incompleteRowTimeoutNanos;
    }
}
