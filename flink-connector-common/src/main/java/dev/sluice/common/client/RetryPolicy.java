package dev.sluice.common.client;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Retries a call after a {@link RetriableException}, with exponential backoff. */
@Internal
public final class RetryPolicy implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final Logger LOG = LoggerFactory.getLogger(RetryPolicy.class);

    /** With the default backoff, these retries take 76 seconds. */
    public static final int DEFAULT_RETRIES = 20;

    public static final Duration DEFAULT_BACKOFF = Duration.ofMillis(100);
    public static final Duration DEFAULT_MAX_BACKOFF = Duration.ofSeconds(5);

    private static final Duration INITIAL_CONNECT_TIMEOUT = Duration.ofSeconds(10);

    private final int maxRetries;
    private final Duration backoff;
    private final Duration maxBackoff;
    private final @Nullable Duration connectTimeout;

    public RetryPolicy(int maxRetries, Duration backoff, Duration maxBackoff) {
        this(maxRetries, backoff, maxBackoff, null);
    }

    RetryPolicy(
            int maxRetries,
            Duration backoff,
            Duration maxBackoff,
            @Nullable Duration connectTimeout) {
        this.connectTimeout = connectTimeout;
        this.maxRetries = maxRetries;
        this.backoff = backoff;
        this.maxBackoff = maxBackoff;
    }

    public static RetryPolicy withDefaultBackoff(int maxRetries) {
        return new RetryPolicy(maxRetries, DEFAULT_BACKOFF, DEFAULT_MAX_BACKOFF);
    }

    /**
     * Returns the policy for a job's first request. An address that has never responded is probably
     * wrong, so a call that sees only {@link ConnectFailedException} fails within 10 seconds.
     */
    public RetryPolicy forInitialConnection() {
        return new RetryPolicy(maxRetries, backoff, maxBackoff, INITIAL_CONNECT_TIMEOUT);
    }

    /** An idempotent call with a result. */
    @FunctionalInterface
    public interface Call<R> {
        R call() throws IOException;
    }

    /** An idempotent call without a result. */
    @FunctionalInterface
    public interface Action {
        void run() throws IOException;
    }

    public void run(Action action, Runnable onRetry) throws IOException {
        call(
                () -> {
                    action.run();
                    return true;
                },
                onRetry);
    }

    /** Blocks the calling thread between attempts; an interrupt ends the wait. */
    public <R> R call(Call<R> call, Runnable onRetry) throws IOException {
        long startNanos = System.nanoTime();
        Duration timeout = connectTimeout;
        for (int retryCount = 0; ; retryCount++) {
            try {
                return call.call();
            } catch (RetriableException e) {
                if (!(e instanceof ConnectFailedException)) {
                    timeout = null;
                }
                long remainingMillis =
                        timeout == null
                                ? Long.MAX_VALUE
                                : timeout.minusNanos(System.nanoTime() - startNanos).toMillis();
                long backoffMillis =
                        Math.min(addJitter(computeBackoff(retryCount).toMillis()), remainingMillis);
                if (retryCount >= maxRetries || remainingMillis <= 0) {
                    throw new NonRetriableException(
                            e.getMessage() + " (gave up after " + retryCount + " retries)", e);
                }
                sleepBeforeRetry(retryCount, backoffMillis, e);
                onRetry.run();
            }
        }
    }

    Duration computeBackoff(int retryCount) {
        double millis = Math.scalb((double) backoff.toMillis(), retryCount);
        return Duration.ofMillis((long) Math.min(millis, (double) maxBackoff.toMillis()));
    }

    /** Adds 0 to 25% jitter to {@code millis}, so that subtasks do not retry simultaneously. */
    static long addJitter(long millis) {
        return millis + ThreadLocalRandom.current().nextLong(millis / 4 + 1);
    }

    private void sleepBeforeRetry(int retryCount, long millis, RetriableException error)
            throws InterruptedIOException {
        if (!Thread.currentThread().isInterrupted()) {
            String message =
                    String.format(
                            "%s; retry %d of %d in %d ms",
                            error.getMessage(), retryCount + 1, maxRetries, millis);
            // A single failed request is normal in a healthy cluster.
            if (retryCount == 0) {
                LOG.info(message);
            } else {
                LOG.warn(message);
            }
        }
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while retrying: " + error.getMessage());
        }
    }
}
