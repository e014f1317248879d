package dev.sluice.iotdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.testing.SqlRunner;
import dev.sluice.iotdb.IoTDBOptions.Model;
import dev.sluice.servers.FaultProxy;
import dev.sluice.servers.Polling;
import dev.sluice.servers.PortAllocator;
import dev.sluice.servers.iotdb.LocalIoTDB;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kills real DataNodes under a running job that Flink never restarts. */
class DurabilityITCase {
    private static final int ROW_COUNT = 20_000;
    private static final String COLUMNS = "ts BIGINT, device STRING, v BIGINT";

    /** The job runs in this JVM, and blocks at its midpoint until the test releases this latch. */
    private static CountDownLatch secondHalf;

    @Test
    void testUnflushedRowsAreResentAfterServerCrash() throws Exception {
        // By default the log is synced after an idle second, and a crash need not lose anything.
        try (TestServer server =
                new TestServer(LocalIoTDB.start("wal_async_mode_fsync_delay_in_ms=3600000"))) {
            List<String> tables =
                    List.of(
                            TestServer.createTableOptions(Model.TREE),
                            TestServer.createTableOptions(Model.TABLE));
            CompletableFuture<JobExecutionResult> job = startWriting(server, tables);
            awaitFirstHalf(server, tables);

            server.process.kill(0);
            server.process.restart(0);
            assertThat(countRows(server, tables.get(0)))
                    .as("rows that survived the crash without a resend")
                    .isLessThan(ROW_COUNT / 2);
            secondHalf.countDown();
            job.get();
            server.process.kill(0);
            server.process.restart(0);

            assertAllRowsStored(server, tables);
        }
    }

    @Tag("long")
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    @ParameterizedTest(name = "the node restarts: {0}")
    @ValueSource(booleans = {true, false})
    void testClusterLosesNoRowWhenAnyNodeCrashes(boolean restarts) throws Exception {
        try (TestServer server = new TestServer(LocalIoTDB.startCluster())) {
            String firstNodeOnly =
                    "; node-urls=" + PortAllocator.LOOPBACK + ":" + server.process.getPort(0);
            List<String> tables =
                    List.of(
                            TestServer.createTableOptions(Model.TREE) + firstNodeOnly,
                            TestServer.createTableOptions(Model.TREE),
                            TestServer.createTableOptions(Model.TABLE)
                                    + "; connection.follow-leaders=true");
            CompletableFuture<JobExecutionResult> job = startWriting(server, tables);
            awaitFirstHalf(server, tables);

            server.process.kill(1);
            if (restarts) {
                server.process.restart(1);
            }
            secondHalf.countDown();
            job.get();
            IntStream.range(0, 3).forEach(server.process::kill);
            IntStream.range(0, 3).forEach(node -> server.process.getDataNode(node).start());
            IntStream.range(0, 3).forEach(server.process::restart);

            // A replica that was down catches up in the background.
            Polling.await("the replicas to agree", Duration.ofMinutes(2))
                    .until(() ->
                            tables.stream()
                                    .allMatch(table -> countRows(server, table) == ROW_COUNT));
            assertAllRowsStored(server, tables);
        }
    }

    @Test
    void testRowThatExpiresBeforeTheResendIsSkipped() throws Exception {
        TestServer server = TestServer.getShared();
        try (FaultProxy proxy = new FaultProxy(server.process.getPort(0))) {
            String table = TestServer.createTableOptions(Model.TREE);
            String path = server.parseOptions(table).get("path");
            CompletableFuture<JobExecutionResult> job =
                    startWriting(
                            server,
                            List.of(
                                    table
                                            + "; sink.on-error=skip; node-urls="
                                            + proxy.getAddress()));
            awaitFirstHalf(server, List.of(table));

            // The rows are dated 1970, so those of d7 expire while they are in the journal.
            server.execute("SET TTL TO %s.d7 1000", path);
            proxy.rejectConnections();
            proxy.recover();
            secondHalf.countDown();
            job.get();

            assertThat(countRows(server, table)).isEqualTo(ROW_COUNT / 50 * 49);
        }
    }

    @Tag("long")
    @Test
    void testAliasesOfOneNodeDoNotCountAsTheWholeCluster() throws Exception {
        try (TestServer server = new TestServer(LocalIoTDB.startCluster());
                FaultProxy first = new FaultProxy(server.process.getPort(0));
                FaultProxy second = new FaultProxy(server.process.getPort(0));
                FaultProxy third = new FaultProxy(server.process.getPort(0))) {
            String table = TestServer.createTableOptions(Model.TREE);
            String aliases =
                    String.join(",", first.getAddress(), second.getAddress(), third.getAddress());
            CompletableFuture<JobExecutionResult> job =
                    startWriting(server, List.of(table + "; node-urls=" + aliases));
            secondHalf.countDown();
            job.get();

            // Each region has two replicas, and a DataNode logs the flush of each that it holds.
            assertThat(
                            IntStream.range(0, 3)
                                    .filter(node ->
                                            server.process
                                                    .getDataNode(node)
                                                    .readLog()
                                                    .contains(
                                                            "force close all files in database: root.t-"))
                                    .count())
                    .as("flushed DataNodes")
                    .isGreaterThanOrEqualTo(2);
        }
    }

    private static CompletableFuture<JobExecutionResult> startWriting(
            TestServer server, List<String> tables) throws Exception {
        secondHalf = new CountDownLatch(1);
        StreamExecutionEnvironment env =
                new SqlRunner("parallelism.default", "1").getStreamEnvironment();
        DataStream<Long> numbers =
                env.fromSequence(0, ROW_COUNT - 1)
                        .map(DurabilityITCase::blockAtMidpoint, Types.LONG)
                        .disableChaining();
        for (String table : tables) {
            IoTDBSinkBuilder<Long> sink =
                    IoTDBSink.<Long>builder()
                            .column("ts", Long.class, n -> n)
                            .column("device", String.class, n -> "d" + n % 50)
                            .column("v", Long.class, n -> n);
            server.parseOptions(table).forEach(sink::option);
            numbers.sinkTo(sink.build());
        }
        return env.executeAsync().getJobExecutionResult();
    }

    private static long blockAtMidpoint(long number) throws InterruptedException {
        if (number == ROW_COUNT / 2) {
            secondHalf.await();
        }
        return number;
    }

    private static void awaitFirstHalf(TestServer server, List<String> tables) {
        Polling.await("the first half", Duration.ofMinutes(2))
                .until(() ->
                        tables.stream()
                                .allMatch(table -> countRows(server, table) == ROW_COUNT / 2));
    }

    private static long countRows(TestServer server, String table) {
        Map<String, String> options = server.parseOptions(table);
        if (options.containsKey("path")) {
            return server.countPoints(options.get("path"), "v");
        }
        boolean exists =
                server.queryTables(
                                "SELECT table_name FROM information_schema.tables WHERE status = 'USING'")
                        .contains(options.get("table-name"));
        return exists
                ? Long.parseLong(
                        server.queryTables("SELECT count(v) FROM t.%s", options.get("table-name"))
                                .get(0))
                : 0;
    }

    private static void assertAllRowsStored(TestServer server, List<String> tables)
            throws Exception {
        for (String table : tables) {
            assertThat(
                            server.createTable(COLUMNS, table)
                                    .collectRows(
                                            "SELECT COUNT(DISTINCT v), COUNT(*) FROM t WHERE v = ts"))
                    .containsExactly(Row.of((long) ROW_COUNT, (long) ROW_COUNT));
        }
    }
}
