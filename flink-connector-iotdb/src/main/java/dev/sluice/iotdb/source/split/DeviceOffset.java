package dev.sluice.iotdb.source.split;

import java.util.Arrays;
import java.util.OptionalLong;
import org.apache.flink.annotation.Internal;

/** A device's read offset: a lower bound, and the emitted timestamps at or above it. */
@Internal
public final class DeviceOffset {
    private long lowerBound;
    private long[] times;
    private int head;
    private int end;

    /** {@code emitted} is ascending, and has no timestamp below {@code lowerBound}. */
    public DeviceOffset(long lowerBound, long... emitted) {
        this.lowerBound = lowerBound;
        this.times = emitted;
        this.end = emitted.length;
    }

    /** Returns {@code newest - lateness}, saturated at {@code Long.MIN_VALUE}. */
    public static long computeLowerBound(long newest, long lateness) {
        return newest < Long.MIN_VALUE + lateness ? Long.MIN_VALUE : newest - lateness;
    }

    public long getLowerBound() {
        return lowerBound;
    }

    long[] getEmittedTimes() {
        return Arrays.copyOfRange(times, head, end);
    }

    public OptionalLong findNewest() {
        return end > head ? OptionalLong.of(times[end - 1]) : OptionalLong.empty();
    }

    public DeviceOffset copy() {
        return new DeviceOffset(lowerBound, getEmittedTimes());
    }

    /** Returns the largest recorded timestamp that is at most {@code limit}. */
    public OptionalLong findNewestUpTo(long limit) {
        int index = findIndexAfter(limit);
        return index > head ? OptionalLong.of(times[index - 1]) : OptionalLong.empty();
    }

    public int countAfter(long time) {
        return end - findIndexAfter(time);
    }

    /** Returns whether {@code time} is neither below the lower bound nor recorded as emitted. */
    public boolean isPending(long time) {
        int index = findIndexAfter(time);
        return time >= lowerBound && (index == head || times[index - 1] != time);
    }

    /**
     * Records {@code time} as emitted and returns true, if it is pending.
     *
     * <p>The lower bound advances to {@code lateness} below the newest recorded timestamp that
     * exceeds neither {@code time} nor {@code limit}. A timestamp above {@code limit} therefore
     * never affects it, until a row at or after that timestamp is recorded under a higher limit.
     */
    public boolean markEmitted(long time, long lateness, long limit) {
        if (!isPending(time)) {
            return false;
        }
        if (end == times.length) {
            int size = end - head;
            times = Arrays.copyOfRange(times, head, head + 2 * size + 2);
            head = 0;
            end = size;
        }
        int index = findIndexAfter(time);
        System.arraycopy(times, index, times, index + 1, end - index);
        times[index] = time;
        end++;
        int newestIndex = time <= limit ? index : findIndexAfter(limit) - 1;
        if (newestIndex >= head) {
            lowerBound = Math.max(lowerBound, computeLowerBound(times[newestIndex], lateness));
        }
        while (times[head] < lowerBound) {
            head++;
        }
        return true;
    }

    private int findIndexAfter(long time) {
        if (end == head || times[end - 1] <= time) {
            return end;
        }
        int index = Arrays.binarySearch(times, head, end, time);
        return index >= 0 ? index + 1 : -index - 1;
    }
}
