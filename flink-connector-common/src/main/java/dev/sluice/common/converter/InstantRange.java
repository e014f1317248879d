package dev.sluice.common.converter;

import java.io.Serializable;
import java.time.Instant;
import org.apache.flink.annotation.Internal;

/** A range of instants. Both bounds are inclusive. */
@Internal
public final class InstantRange implements Serializable {
    private static final long serialVersionUID = 1L;

    public static final InstantRange ALL = new InstantRange(Instant.MIN, Instant.MAX);

    private final Instant lowerBound;
    private final Instant upperBound;

    public InstantRange(Instant lowerBound, Instant upperBound) {
        this.lowerBound = lowerBound;
        this.upperBound = upperBound;
    }

    public Instant getLowerBound() {
        return lowerBound;
    }

    public Instant getUpperBound() {
        return upperBound;
    }

    public boolean hasLowerBound() {
        return !lowerBound.equals(Instant.MIN);
    }

    public boolean hasUpperBound() {
        return !upperBound.equals(Instant.MAX);
    }

    public InstantRange intersect(InstantRange other) {
        return new InstantRange(
                lowerBound.isAfter(other.lowerBound) ? lowerBound : other.lowerBound,
                upperBound.isBefore(other.upperBound) ? upperBound : other.upperBound);
    }

    /** Returns the smallest range that contains both ranges. */
    public InstantRange span(InstantRange other) {
        return new InstantRange(
                lowerBound.isBefore(other.lowerBound) ? lowerBound : other.lowerBound,
                upperBound.isAfter(other.upperBound) ? upperBound : other.upperBound);
    }
}
