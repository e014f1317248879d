package dev.sluice.druid;

import static dev.sluice.druid.TestDruid.assertContainsIdsOnce;
import static dev.sluice.druid.TestDruid.createOptions;
import static dev.sluice.druid.TestDruid.createUniqueName;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sluice.common.testing.SqlRunner;
import dev.sluice.druid.DruidProxy.Reply;
import dev.sluice.druid.sink.IngestionMode;
import dev.sluice.servers.PortAllocator;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Authentication, TLS, redirects and outages, through a proxy in front of Druid. */
@Execution(ExecutionMode.CONCURRENT)
class ConnectionITCase {
    private final String datasource = createUniqueName();

    @Test
    void testFailoverAndLeaderRedirectKeepCredentials() throws Exception {
        try (DruidProxy leader =
                        new DruidProxy()
                                .addOneTimeRule("/status", request -> new Reply(503, "Busy"));
                DruidProxy follower =
                        new DruidProxy()
                                .addRule(
                                        "",
                                        request ->
                                                new Reply(307, "http://" + leader.getAddress()))) {
            String urls =
                    "[\"127.0.0.1:"
                            + PortAllocator.allocatePort()
                            + "\", \"http://"
                            + follower.getAddress()
                            + "/\"]";
            writeRows("url", urls, "username", "flink", "password", "pä:ss");

            assertThat(leader.getRequests())
                    .map(DruidProxy.Request::authorization)
                    .containsOnly("Basic Zmxpbms6cMOkOnNz");
        }

        assertContainsIdsOnce(datasource, 3);
    }

    @Test
    void testWrongCredentialsFailWithoutRetryOrSecret() throws Exception {
        try (DruidProxy proxy =
                new DruidProxy().addRule("", request -> new Reply(401, request.authorization()))) {
            Throwable error =
                    catchThrowable(() -> writeRows("url", proxy.getAddress(), "token", "hunter2"));

            assertThat(ExceptionUtils.stringifyException(error))
                    .contains("rejected the credentials (401)")
                    .doesNotContain("hunter2");
            assertThat(proxy.getRequests())
                    .map(DruidProxy.Request::authorization)
                    .containsExactly("Bearer hunter2");
        }
    }

    @Test
    void testMissingServiceErrorNamesItsOption() throws Exception {
        try (DruidProxy overlord =
                new DruidProxy()
                        .addRule("/druid/coordinator|/druid/v2", request -> new Reply(404, ""))) {
            assertThat(SqlRunner.getRootCauseMessage(() -> writeRows("url", overlord.getAddress())))
                    .contains("Set 'coordinator-url'");

            writeRows("url", overlord.getAddress(), "coordinator-url", TestDruid.URL);
        }

        assertThat(TestDruid.API.getSegments(datasource)).hasSize(1);
    }

    @Test
    void testCertificatesAreVerifiedAndHttpsIsNotDowngraded(@TempDir Path directory)
            throws Exception {
        Path keyStore = directory.resolve("druid.p12");
        try (DruidProxy plain = new DruidProxy();
                DruidProxy secure = DruidProxy.createEncrypted(createSelfSignedContext(keyStore))) {
            Function<String, String[]> tlsOptions =
                    url ->
                            new String[] {
                                "url",
                                url,
                                "tls.truststore",
                                keyStore.toString(),
                                "tls.truststore-password",
                                "secret",
                                "token",
                                "t"
                            };

            assertThat(
                            SqlRunner.getRootCauseMessage(
                                    () -> writeRows("url", "https://" + secure.getAddress())))
                    .contains("Cannot verify the certificate");
            assertThat(
                            SqlRunner.getRootCauseMessage(() ->
                                    writeRows(
                                            tlsOptions.apply(
                                                    secure.getAddress()
                                                            .replace("127.0.0.1", "localhost")))))
                    .contains("Cannot verify the certificate");
            writeRows(tlsOptions.apply(secure.getAddress()));
            assertContainsIdsOnce(datasource, 3);

            secure.addRule("", request -> new Reply(307, "http://" + plain.getAddress()));
            assertThat(
                            SqlRunner.getRootCauseMessage(
                                    () -> writeRows(tlsOptions.apply(secure.getAddress()))))
                    .contains("not encrypted");
            assertThat(plain.getRequests()).isEmpty();
        }
    }

    @Test
    void testSegmentModeRequiresSupportedVersionAndPermission() throws Exception {
        try (DruidProxy proxy = new DruidProxy()) {
            String[] options = {
                "url",
                proxy.getAddress(),
                "sink.deep-storage-path",
                TestDruid.DEEP_STORAGE.toString()
            };

            proxy.addOneTimeRule(
                    "GET /status ", request -> new Reply(200, "{\"version\":\"30.0.1\"}"));
            assertThat(SqlRunner.getRootCauseMessage(() -> writeRows(options)))
                    .contains("33 to 37", "30.0.1", "'sink.staging-path'");
            proxy.addOneTimeRule("/action", request -> new Reply(403, ""));
            assertThat(SqlRunner.getRootCauseMessage(() -> writeRows(options)))
                    .contains("STATE WRITE");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/waitingTasks", "/status"})
    @Timeout(60)
    void testCancellationInterruptsBlockedRequest(String hangingRequest) throws Exception {
        CountDownLatch hung = new CountDownLatch(1);
        try (DruidProxy proxy = new DruidProxy()) {
            proxy.addRule(
                    hangingRequest,
                    request -> {
                        hung.countDown();
                        new CountDownLatch(1).await();
                        return DruidProxy.CONNECTION_CLOSED;
                    });
            JobClient job = createJob("url", proxy.getAddress()).executeAsync();
            hung.await();
            job.cancel().get();

            assertThatThrownBy(job.getJobExecutionResult()::get)
                    .hasStackTraceContaining("JobCancellationException");
        }
    }

    private void writeRows(String... options) throws Exception {
        createJob(options).execute();
    }

    private StreamExecutionEnvironment createJob(String... options) {
        StreamExecutionEnvironment job = SqlRunner.createEnvironment("parallelism.default", "1");
        job.fromSequence(0, 2)
                .sinkTo(
                        TestDruid.createIdSink(
                                createOptions(IngestionMode.INLINE, datasource, options)));
        return job;
    }

    private static SSLContext createSelfSignedContext(Path keyStore) throws Exception {
        List<String> command =
                new ArrayList<>(
                        List.of(
                                Path.of(System.getProperty("java.home"), "bin", "keytool")
                                        .toString()));
        command.addAll(
                List.of(
                        "-genkeypair -keyalg EC -dname CN=druid -ext san=ip:127.0.0.1 -storepass secret -keystore"
                                .split(" ")));
        command.add(keyStore.toString());
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
        KeyManagerFactory keys =
                KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(
                KeyStore.getInstance(keyStore.toFile(), "secret".toCharArray()),
                "secret".toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);
        return context;
    }
}
