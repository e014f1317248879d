package dev.sluice.druid.sink.committer;

import java.io.InterruptedIOException;
import java.time.Duration;

/** Polling backoff: sleeps 1/25 of the elapsed time, clamped to 50 to 2,000 ms. */
final class PollBackoff {
    private static final long MIN_BACKOFF_MILLIS = 50;
    private static final long MAX_BACKOFF_MILLIS = 2_000;
    private static final int ELAPSED_TIME_DIVISOR = 25;

    private final long startNanos = System.nanoTime();

    Duration getElapsedTime() {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }

    void awaitNextPoll() throws InterruptedIOException {
        sleep(
                Math.max(
                        MIN_BACKOFF_MILLIS,
                        Math.min(
                                getElapsedTime().toMillis() / ELAPSED_TIME_DIVISOR,
                                MAX_BACKOFF_MILLIS)));
    }

    static void sleep(long millis) throws InterruptedIOException {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while waiting for Druid.");
        }
    }
}
