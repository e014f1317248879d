package dev.sluice.druid.client.model;

import java.util.Objects;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** A segment, restricted to an interval, as a query addresses it. */
@Internal
public final class SegmentDescriptor {
    private final Interval interval;
    private final String version;
    private final int partition;

    public SegmentDescriptor(Interval interval, String version, int partition) {
        this.interval = interval;
        this.version = version;
        this.partition = partition;
    }

    public Interval getInterval() {
        return interval;
    }

    public String getVersion() {
        return version;
    }

    public int getPartition() {
        return partition;
    }

    public SegmentDescriptor restrictTo(Interval bounds) {
        return new SegmentDescriptor(interval.intersect(bounds), version, partition);
    }

    public boolean overlapsSameSegment(SegmentDescriptor other) {
        return partition == other.partition
                && version.equals(other.version)
                && interval.overlaps(other.interval);
    }

    /** Whether this is a newer version of some of the interval of {@code other}. */
    public boolean overshadows(SegmentDescriptor other) {
        return version.compareTo(other.version) > 0 && interval.overlaps(other.interval);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SegmentDescriptor
                && interval.equals(((SegmentDescriptor) other).interval)
                && overlapsSameSegment((SegmentDescriptor) other);
    }

    @Override
    public int hashCode() {
        return Objects.hash(interval, version, partition);
    }

    @Override
    public String toString() {
        return interval + "_" + version + "_" + partition;
    }
}
