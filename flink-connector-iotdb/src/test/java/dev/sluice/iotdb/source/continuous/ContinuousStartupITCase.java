package dev.sluice.iotdb.source.continuous;

import static dev.sluice.iotdb.source.continuous.ContinuousReaderHarness.createSplits;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.common.testing.SqlRunner;
import dev.sluice.iotdb.IoTDBSource;
import dev.sluice.iotdb.source.split.IoTDBSplit;
import dev.sluice.servers.PortAllocator;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Tests the reader against loopback ports on which no server responds. */
class ContinuousStartupITCase {
    /** With the default backoff, these retries take over an hour. */
    private static final String MAX_RETRIES = "1000";

    /** Bound but not listening: connections are refused, and no other process gets the port. */
    @AutoClose private final Socket reservedPort = new Socket();

    private String address;
    private IoTDBSource<Long> source;

    @BeforeEach
    void reservePort() throws IOException {
        reservedPort.bind(new InetSocketAddress(PortAllocator.LOOPBACK, 0));
        address = PortAllocator.LOOPBACK + ":" + reservedPort.getLocalPort();
        source = createSource(address);
    }

    private static IoTDBSource<Long> createSource(String address) {
        return IoTDBSource.builder()
                .nodeUrls(address)
                .username("root")
                .password("root")
                .path("root.t.d")
                .column("v", Long.class)
                .continuous(Duration.ZERO)
                .option("scan.max-retries", MAX_RETRIES)
                .build(row -> row.get("v", Long.class), Types.LONG);
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void testFirstAttemptFailsBeforeRetriesAreExhausted() {
        assertThatThrownBy(() ->
                        SqlRunner.createEnvironment("parallelism.default", "1")
                                .fromSource(source, WatermarkStrategy.noWatermarks(), "source")
                                .executeAndCollect(1))
                .rootCause()
                .hasMessageContaining(address);
    }

    @Test
    void testLaterAttemptRetriesBeyondInitialConnectTimeout() throws Exception {
        try (var harness = new ContinuousReaderHarness<>(source, 1)) {
            harness.assignSplits(createSplits(false));
            harness.pollFor(Duration.ofSeconds(12));
            assertThat(harness.getCount("numRetries")).isPositive();
        }
    }

    @Test
    void testReaderWithoutSplitsIsIdleAndDoesNotFinish() throws Exception {
        try (var harness = ContinuousReaderHarness.start(source, List.of())) {
            harness.pollUntil(() -> harness.idle);
            assertThat(harness.reader.isAvailable()).isNotDone();
        }
    }

    @Test
    void testCloseInterruptsBlockedLogin() throws Exception {
        try (ServerSocket server =
                new ServerSocket(0, 1, InetAddress.getByName(PortAllocator.LOOPBACK))) {
            long closeStartNanos;
            var harness =
                    ContinuousReaderHarness.start(
                            createSource(PortAllocator.LOOPBACK + ":" + server.getLocalPort()),
                            createSplits(false));
            try (Socket connection = server.accept()) {
                assertThat(connection.getInputStream().read()).isNotNegative();
                closeStartNanos = System.nanoTime();
                harness.close();
            }
            // Flink stops waiting for a blocked fetcher after 30 s.
            assertThat(Duration.ofNanos(System.nanoTime() - closeStartNanos))
                    .isLessThan(Duration.ofSeconds(20));
        }
    }

    @Test
    void testSnapshotBeforeAssignmentIsCompleteKeepsRestoredSplits() throws Exception {
        try (var harness = new ContinuousReaderHarness<>(source, 0)) {
            harness.reader.addSplits(createSplits(true).subList(0, 2));
            assertThat(harness.reader.snapshotState(1))
                    .extracting(IoTDBSplit::splitId)
                    .containsExactlyInAnyOrder("bucket-0", "bucket-1");
        }
    }
}
