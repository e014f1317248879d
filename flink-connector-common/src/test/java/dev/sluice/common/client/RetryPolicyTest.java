package dev.sluice.common.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RetryPolicyTest {
    private final AtomicInteger calls = new AtomicInteger();
    private final RetryPolicy immediateRetries = new RetryPolicy(3, Duration.ZERO, Duration.ZERO);

    @Test
    void testDefaultBackoffLasts76Seconds() {
        RetryPolicy policy = RetryPolicy.withDefaultBackoff(RetryPolicy.DEFAULT_RETRIES);

        assertThat(
                        IntStream.range(0, RetryPolicy.DEFAULT_RETRIES)
                                .mapToLong(retries -> policy.computeBackoff(retries).toMillis())
                                .sum())
                .isEqualTo(76_300);
        assertThat(policy.computeBackoff(10_000)).isEqualTo(RetryPolicy.DEFAULT_MAX_BACKOFF);
    }

    @Test
    void testExhaustedRetriesReportTheLastMessage() {
        assertThatThrownBy(() ->
                        immediateRetries.run(() -> fail(new RetriableException("busy")), () -> {}))
                .hasMessage("busy (gave up after 3 retries)")
                .hasNoCause();
        assertThat(calls).hasValue(4);
    }

    @Test
    void testNonRetriableErrorIsNotRetried() {
        assertThatThrownBy(() -> immediateRetries.run(() -> fail(new IOException("no")), () -> {}))
                .hasMessage("no");
        assertThat(calls).hasValue(1);
    }

    private void fail(IOException error) throws IOException {
        calls.incrementAndGet();
        throw error;
    }

    @Test
    void testJitterOnlyLengthensTheBackoff() {
        assertThat(LongStream.generate(() -> RetryPolicy.addJitter(8)).limit(1_000).distinct())
                .containsExactlyInAnyOrder(8L, 9L, 10L);
        assertThat(RetryPolicy.addJitter(0)).isZero();
    }

    @Test
    void testInitialConnectionStopsRetryingAtItsTimeout() {
        RetryPolicy policy =
                new RetryPolicy(3, Duration.ofHours(1), Duration.ofHours(1), Duration.ofMillis(20));

        assertThatThrownBy(() ->
                        policy.run(() -> fail(new ConnectFailedException("no route")), () -> {}))
                .hasMessageStartingWith("no route (gave up after")
                .hasNoCause();
    }

    @Test
    void testInitialConnectionKeepsAllRetriesOnceTheServerResponds() {
        RetryPolicy policy =
                new RetryPolicy(3, Duration.ofMillis(1), Duration.ofMillis(1), Duration.ZERO);

        assertThatThrownBy(() ->
                        policy.run(
                                () ->
                                        fail(
                                                calls.get() == 0
                                                        ? new RetriableException("busy")
                                                        : new ConnectFailedException("no route")),
                                () -> {}))
                .hasMessage("no route (gave up after 3 retries)");
    }
}
