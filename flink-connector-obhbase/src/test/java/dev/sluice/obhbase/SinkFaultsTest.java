package dev.sluice.obhbase;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sluice.common.testing.SqlRunner;
import dev.sluice.servers.FaultProxy;
import dev.sluice.servers.Polling;
import dev.sluice.servers.obhbase.FakeObkvServer;
import dev.sluice.servers.obhbase.InjectedFault;
import dev.sluice.servers.obhbase.ObError;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.Stream;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.ExceptionUtils;
import org.apache.hadoop.hbase.CellUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The sink under server and network faults. */
class SinkFaultsTest {
    private static final String KEY_VALUE = "k STRING PRIMARY KEY NOT ENFORCED, v STRING";

    private static SqlFixture createTable(FakeBackend backend, String... options) throws Exception {
        backend.createTable("t", "f");
        return new SqlFixture(backend, "t")
                .defineTable(
                        KEY_VALUE,
                        Stream.concat(Stream.of("column-family=f"), Stream.of(options))
                                .toArray(String[]::new));
    }

    private static ObHBaseSinkBuilder<Long> createNumberSinkBuilder(FakeBackend backend) {
        backend.createTable("t", "f");
        return backend.configureConnection(ObHBaseSink.<Long>builder())
                .table("t")
                .rowKey("{k}")
                .column("k", Long.class, number -> number)
                .column("f:v", Long.class, number -> number);
    }

    @ParameterizedTest
    @ValueSource(strings = {"4.2.1", "4.2.5.1", "4.2.5.4", "4.4.1"})
    void testErrorInResponseBodyIsDetected(String release) throws Exception {
        try (FakeBackend backend = new FakeBackend(release)) {
            SqlFixture fixture = createTable(backend, "sink.max-retries=1");
            // The first request checks that the table exists.
            backend.server.injectFaults(() ->
                    backend.server.getRequestCount() == 1
                            ? InjectedFault.NONE
                            : new InjectedFault(
                                    InjectedFault.Kind.REJECT_IN_BODY,
                                    ObError.TENANT_OUT_OF_MEMORY));

            assertThat(SqlRunner.getRootCauseMessage(() -> fixture.insertValues("('k', 'v')")))
                    .contains("OB_TENANT_OUT_OF_MEM", "gave up after 1 retries");
        }
    }

    @Test
    void testInvalidRowFailsTheJobByDefault() throws Exception {
        try (FakeBackend backend = new FakeBackend("4.4.1")) {
            SqlFixture fixture = createTable(backend, "sink.concurrency=1");

            assertThat(
                            SqlRunner.getRootCauseMessage(() ->
                                    fixture.writeChangelog(
                                            Row.of("a", "fits"),
                                            Row.of("b", "x".repeat(2_000)),
                                            Row.of("c", "fits"))))
                    .contains(
                            "Cannot write the row (k=b, v=xxx",
                            "t$f rejected the row",
                            "OB_ERR_DATA_TOO_LONG");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "password, s3cret-guess, Check 'username' and 'password'",
        "database, absent, Check 'database'"
    })
    void testLoginFailureIsNotRetried(String option, String value, String expectedMessage)
            throws Exception {
        try (FakeBackend backend = new FakeBackend("4.3.5.3")) {
            StreamExecutionEnvironment environment = new SqlRunner().getStreamEnvironment();
            environment
                    .fromSequence(1, 1)
                    .sinkTo(createNumberSinkBuilder(backend).option(option, value).build());

            Throwable failure = catchThrowable(environment::execute);

            assertThat(failure)
                    .rootCause()
                    .hasMessageContaining(expectedMessage)
                    .hasMessageNotContaining("retries");
            assertThat(ExceptionUtils.stringifyException(failure))
                    .doesNotContain("s3cret-guess", FakeObkvServer.PASSWORD);
        }
    }

    @Test
    void testVersion3ServerErrorNamesTheOb3Jar() throws Exception {
        try (FakeBackend backend = new FakeBackend("3.2.4")) {
            SqlFixture fixture = createTable(backend);

            assertThat(SqlRunner.getRootCauseMessage(() -> fixture.insertValues("('k', 'v')")))
                    .contains("classifier ob3");
        }
    }

    @Test
    void testDisconnectLosesNoRows() throws Exception {
        try (FakeBackend backend = new FakeBackend("4.4.1");
                FaultProxy proxy = new FaultProxy(backend.server.getPort())) {
            StreamExecutionEnvironment environment =
                    new SqlRunner("parallelism.default", "1").getStreamEnvironment();
            environment
                    .fromSequence(1, 20_000)
                    .sinkTo(
                            createNumberSinkBuilder(backend)
                                    .odpAddress(proxy.getAddress())
                                    .option("rpcExecuteTimeout", "2000")
                                    .build());
            proxy.disconnectAfterRequestBytes(200_000);

            environment.execute();

            assertThat(proxy.getDisconnectCount()).isOne();
            assertThat(
                            backend.readCells("t", "f").stream()
                                    .map(CellUtil::cloneRow)
                                    .map(ByteBuffer::wrap)
                                    .distinct())
                    .hasSize(20_000);
        }
    }

    @Test
    void testJobIsCancelledWhileServerIsUnresponsive() throws Exception {
        try (FakeBackend backend = new FakeBackend("4.3.5.3")) {
            StreamExecutionEnvironment environment =
                    new SqlRunner("parallelism.default", "1").getStreamEnvironment();
            environment
                    .fromSequence(1, Long.MAX_VALUE)
                    .sinkTo(
                            createNumberSinkBuilder(backend)
                                    .option("rpcExecuteTimeout", "3600000")
                                    .build());
            backend.server.injectFaults(() ->
                    backend.server.getRequestCount() == 1
                            ? InjectedFault.NONE
                            : InjectedFault.NO_RESPONSE);
            JobClient job = environment.executeAsync();
            Polling.await("a write", Duration.ofMinutes(1))
                    .until(() -> backend.server.getRequestCount() > 1);

            job.cancel().get();

            assertThat(job.getJobExecutionResult())
                    .failsWithin(Duration.ofSeconds(30))
                    .withThrowableThat()
                    .withMessageContaining("ancel");
        }
    }

    @Test
    void testBatchOfPutsAndDeletesUsesTwoRequests() throws Exception {
        try (FakeBackend backend = new FakeBackend("4.3.5.3")) {
            Row[] rows = new Row[200];
            Arrays.setAll(
                    rows,
                    i -> Row.ofKind(i % 10 == 0 ? RowKind.DELETE : RowKind.INSERT, "k" + i, "v"));

            createTable(backend, "sink.concurrency=1", "sink.buffer-flush.interval=0")
                    .writeChangelog(rows);

            assertThat(backend.server.getRequestCount())
                    .as("with the check at the start")
                    .isEqualTo(3);
        }
    }
}
