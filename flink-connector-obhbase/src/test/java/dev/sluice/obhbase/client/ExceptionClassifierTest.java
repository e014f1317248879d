package dev.sluice.obhbase.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.alipay.oceanbase.rpc.exception.ObTableRetryExhaustedException;
import dev.sluice.common.client.ConnectFailedException;
import dev.sluice.common.client.NonRetriableException;
import dev.sluice.common.client.RetriableException;
import dev.sluice.common.config.OptionReader;
import dev.sluice.obhbase.ConnectionConfigParser;
import dev.sluice.obhbase.FakeBackend;
import dev.sluice.obhbase.ObHBaseOptions;
import dev.sluice.servers.Polling;
import dev.sluice.servers.PortAllocator;
import dev.sluice.servers.obhbase.InjectedFault;
import dev.sluice.servers.obhbase.ObError;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How client errors are classified, and what their messages name. */
class ExceptionClassifierTest {
    @ParameterizedTest
    @CsvSource({
        "odp-address, %s,                 true",
        "jdbc-url,    jdbc:mysql://%s/db, true",
        "jdbc-url,    jdbc:mysql://%s/db, false",
        "config-url,  http://%s/s?a=b,    false"
    })
    void testClosedPortErrorNamesAddressAndOption(String option, String format, String odpMode)
            throws IOException {
        String address;
        try (ServerSocket closed = openSocket()) {
            address = PortAllocator.LOOPBACK + ":" + closed.getLocalPort();
        }

        Throwable error =
                catchFailure(Map.of(option, format.formatted(address), "odp-mode", odpMode));

        assertRootCause(error, "OceanBase", address, "'" + option + "'");
        assertThat(error).isInstanceOf(ConnectFailedException.class);
    }

    @Test
    void testUnresponsivePortIsAConnectFailure() throws IOException {
        try (ServerSocket unresponsive = openSocket()) {
            String address = PortAllocator.LOOPBACK + ":" + unresponsive.getLocalPort();

            Throwable error =
                    catchFailure(
                            Map.of("odp-address", address, "properties.rpc.login.timeout", "200"));

            assertRootCause(error, "OceanBase", address, "'odp-address'");
            assertThat(error).isInstanceOf(ConnectFailedException.class);
        }
    }

    @Test
    void testServerErrorIsRetriableButNoConnectFailure() throws IOException {
        try (FakeBackend backend = new FakeBackend("4.3.5.3")) {
            backend.createTable("t", "f");
            backend.server.injectFaults(() ->
                    new InjectedFault(InjectedFault.Kind.REJECT, ObError.TENANT_OUT_OF_MEMORY));

            Throwable error = catchFailure(backend.getOptions());

            assertRootCause(error, backend.server.getAddress(), "OB_TENANT_OUT_OF_MEM");
            assertThat(error).isExactlyInstanceOf(RetriableException.class);
        }
    }

    @ParameterizedTest
    @CsvSource({"password-file", "sys-password-file"})
    void testUnreadableSecretFileIsNotRetried(String option, @TempDir Path directory)
            throws IOException {
        String file = directory.resolve("absent").toString();
        try (ServerSocket unused = openSocket()) {
            String url =
                    "http://" + PortAllocator.LOOPBACK + ":" + unused.getLocalPort() + "/s?a=b";

            Throwable error = catchFailure(Map.of("config-url", url, option, file));

            assertThat(error).isInstanceOf(NonRetriableException.class);
            assertRootCause(error, file, "'" + option + "'");
        }
    }

    @Test
    void testProgrammingErrorIsNotRetried() throws IOException {
        assertThat(classify(new IOException("wrapper", new NullPointerException("partition"))))
                .isInstanceOf(NonRetriableException.class)
                .hasMessageContaining("NullPointerException: partition");
    }

    @Test
    void testPermanentCodeInAMessageIsNotRetried() throws IOException {
        assertThat(classify(new ObTableRetryExhaustedException("exhaust retry, errorCode=-5036")))
                .isInstanceOf(NonRetriableException.class)
                .hasMessageContaining("lacks a privilege");
    }

    @Test
    void testServerShutdownErrorNamesAddressAndOption() throws IOException {
        try (FakeBackend backend = new FakeBackend("4.3.5.3");
                ObHBaseClient client = new ObHBaseClient(backend.getConnectionFactory(), "t")) {
            backend.createTable("t", "f");
            client.checkFamilyExists("f");
            backend.server.close();

            // The first requests may fail on the old connection instead.
            Polling.await("a connect failure", Duration.ofMinutes(1))
                    .until(() ->
                            catchThrowable(() -> client.checkFamilyExists("f"))
                                    instanceof ConnectFailedException);

            assertRootCause(
                    catchThrowable(() -> client.checkFamilyExists("f")),
                    "OceanBase",
                    backend.server.getAddress(),
                    "'odp-address'");
        }
    }

    @Test
    void testLargestIntegerIsAValidWatermark() throws IOException {
        try (FakeBackend backend = new FakeBackend("4.3.5.3")) {
            backend.createTable("t", "f");
            Map<String, String> options = new HashMap<>(backend.getOptions());
            options.put("writeBufferHighMark", "2147483647");

            assertThat(catchFailure(options)).isNull();
            assertThat(backend.server.getRequestCount()).isPositive();
        }
    }

    /** The SQL client prints the last "Caused by" of a stack trace, even a suppressed one's. */
    private static void assertRootCause(Throwable error, String... expected) {
        assertThat(ExceptionUtils.stringifyException(error)).doesNotContain("Caused by");
        assertThat(error).hasMessageContainingAll(expected);
    }

    private static IOException classify(Exception failure) throws IOException {
        try (FakeBackend backend = new FakeBackend("4.3.5.3")) {
            return ExceptionClassifier.classifyException(
                    failure, backend.getConnectionFactory(), "t$f");
        }
    }

    private static Throwable catchFailure(Map<String, String> overrides) throws IOException {
        Map<String, String> options =
                new HashMap<>(
                        Map.of("database", "db", "username", "u@t#c", "sys-username", "root"));
        options.putAll(overrides);
        try (ObHBaseClient client =
                new ObHBaseClient(
                        ConnectionConfigParser.parse(OptionReader.of(options, ObHBaseOptions.ALL)),
                        "t")) {
            return catchThrowable(() -> client.checkFamilyExists("f"));
        }
    }

    private static ServerSocket openSocket() throws IOException {
        return new ServerSocket(0, 0, InetAddress.getByName(PortAllocator.LOOPBACK));
    }
}
