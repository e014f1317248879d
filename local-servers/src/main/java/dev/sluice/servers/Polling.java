package dev.sluice.servers;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** The project's Awaitility settings. */
public final class Polling {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

    private Polling() {}

    /**
     * Polls in the calling thread, without an initial delay. Awaitility's JVM-wide handler of
     * uncaught exceptions is off, because it would fail a wait for an error of a concurrent test.
     */
    public static ConditionFactory await(String description, Duration timeout) {
        return Awaitility.await(description)
                .atMost(timeout)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(POLL_INTERVAL)
                .dontCatchUncaughtExceptions();
    }
}
