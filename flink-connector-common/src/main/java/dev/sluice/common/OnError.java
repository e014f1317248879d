package dev.sluice.common;

import org.apache.flink.annotation.PublicEvolving;

/** What a sink does with an invalid row. */
@PublicEvolving
public enum OnError {
    /** Fails the job with the reason. */
    FAIL,
    /**
     * Drops only that row, counts it, and writes it to {@code sink.dead-letter-path} if that is
     * set.
     */
    SKIP
}
