package dev.sluice.druid;

import static dev.sluice.druid.TestDruid.API;
import static dev.sluice.druid.TestDruid.DAY;
import static dev.sluice.druid.TestDruid.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.testing.SqlRunner;
import dev.sluice.druid.DruidProxy.Reply;
import dev.sluice.servers.Polling;
import dev.sluice.servers.PortAllocator;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Under every segment fault, a scan emits each row once or fails. */
@Execution(ExecutionMode.CONCURRENT)
class SourceFaultsITCase {
    private static final int DAYS = 3;
    private static final long ROWS_PER_DAY = 3_000;
    private static final List<Long> ALL = LongStream.range(0, DAYS * ROWS_PER_DAY).boxed().toList();
    private static final String SCAN = "\"compactedList\"";
    private static final String COUNT_OF_SECOND_DAY = "timeseries.*\"itvl\":\"2024-03-07";

    private static String sharedDatasource;

    private DruidProxy proxy;

    @BeforeAll
    static void writeThreeSegments() throws Exception {
        sharedDatasource = writeDatasource(1);
    }

    @BeforeEach
    void startProxy() throws IOException {
        proxy = new DruidProxy();
    }

    @AfterEach
    void stopProxy() {
        proxy.close();
    }

    @Test
    void testRowsAreReadDirectlyFromHistorical() throws Exception {
        assertThat(readIds(sharedDatasource, "true", id -> id)).isEqualTo(ALL);
        assertThat(proxy.getRequests()).noneMatch(request -> request.getText().contains(SCAN));
    }

    @Test
    void testUnreachableHistoricalFallsBackToBroker() throws Exception {
        String unreachableHost = "\"host\":\"127.0.0.1:" + PortAllocator.allocatePort();
        proxy.addRule(
                "/candidates",
                request ->
                        new Reply(
                                200,
                                request.forward()
                                        .getText()
                                        .replaceAll("\"host\":\"[^\"]+", unreachableHost)));

        assertThat(readIds(sharedDatasource, "true", id -> id)).isEqualTo(ALL);
        assertThat(proxy.getRequests())
                .filteredOn(request -> request.getText().contains(SCAN))
                .hasSize(DAYS);
    }

    @Test
    void testTruncatedShortAndEmptyResponsesAreResumed() throws Exception {
        Queue<DruidProxy.Rule> faults =
                new ConcurrentLinkedQueue<>(
                        List.of(
                                SourceFaultsITCase::truncateResponse,
                                request ->
                                        request.forward(
                                                request.getText()
                                                        .replace(
                                                                "\"batchSize\"",
                                                                "\"limit\":250,\"batchSize\"")),
                                request ->
                                        request.forward(
                                                request.getText()
                                                        .replace("\"part\":0", "\"part\":99"))));
        proxy.addRule(
                SCAN,
                request ->
                        faults.isEmpty()
                                ? request.forward()
                                : faults.remove().handleRequest(request));

        assertThat(readIds(sharedDatasource, "false", id -> id)).isEqualTo(ALL);
        assertThat(faults).isEmpty();
    }

    @Test
    void testTemporarilyUnavailableSegmentIsRetried() throws Exception {
        String name = writeDatasource(1);
        String rules = "/druid/coordinator/v1/rules/" + name;
        API.post(
                rules,
                "[{\"type\":\"loadByInterval\",\"interval\":\"2024-03-07/2024-03-08\",\"tieredReplicants\":{},\"useDefaultTierForNull\":false}]");
        Polling.await("the segment to be dropped", Duration.ofMinutes(2))
                .until(() -> API.countRows(name) == 2 * ROWS_PER_DAY);

        assertThat(
                        SqlRunner.getRootCauseMessage(
                                () -> readIds(name, "true", id -> id, "scan.max-retries", "1")))
                .contains("No Druid server has segment 2024-03-07");

        proxy.addOneTimeRule(
                COUNT_OF_SECOND_DAY,
                request -> {
                    Reply emptyReply = request.forward();
                    API.post(rules, "[]");
                    return emptyReply;
                });
        assertThat(readIds(name, "true", id -> id)).isEqualTo(ALL);
    }

    @Test
    void testScanToleratesCompactionOfLaterSegments() throws Exception {
        String name = writeDatasource(1);
        proxy.addOneTimeRule(SCAN, request -> forwardAndCompact(request, name));

        assertThat(readIds(name, "false", id -> id)).isEqualTo(ALL);
        assertThat(API.getSegments(name)).hasSize(1);
    }

    @Test
    void testScanFailsIfPartlyReadIntervalIsCompacted() throws Exception {
        String name = writeDatasource(2);
        proxy.addOneTimeRule(SCAN, request -> forwardAndCompact(request, name));

        assertThat(SqlRunner.getRootCauseMessage(() -> readIds(name, "false", id -> id)))
                .contains("was replaced");
    }

    @Test
    void testRealtimeSplitResumesUnlessRowsAreReordered() throws Exception {
        proxy.addRule(
                        "/candidates",
                        request ->
                                new Reply(
                                        200,
                                        request.forward()
                                                .getText()
                                                .replace("historical", "indexer-executor")))
                .addRule("/segments\\?full", request -> new Reply(200, "[]"))
                .addOneTimeRule(SCAN, SourceFaultsITCase::truncateResponse);

        assertThat(readIds(sharedDatasource, "true", id -> id)).isEqualTo(ALL);

        proxy.addOneTimeRule(
                SCAN,
                request ->
                        truncateResponse(
                                request.forward(
                                        request.getText()
                                                .replace("\"offset\":0", "\"offset\":5"))));
        assertThat(SqlRunner.getRootCauseMessage(() -> readIds(sharedDatasource, "true", id -> id)))
                .contains("have changed since");
    }

    @Test
    void testSplitResumesFromCheckpoint() throws Exception {
        FailingMapper.CRASHES.set(0);

        assertThat(readIds(sharedDatasource, "false", new FailingMapper())).isEqualTo(ALL);
        assertThat(FailingMapper.CRASHES).hasValue(1);
        assertThat(proxy.getRequests())
                .anyMatch(request -> request.getText().matches(".*\"offset\":[1-9].*"));
    }

    private static Reply truncateResponse(DruidProxy.Request request) throws Exception {
        return truncateResponse(request.forward());
    }

    private static Reply truncateResponse(Reply reply) {
        return new Reply(200, Arrays.copyOf(reply.content(), reply.content().length / 2));
    }

    private static Reply forwardAndCompact(DruidProxy.Request request, String datasource)
            throws Exception {
        Reply rows = request.forward();
        API.awaitTaskSuccess(API.submitCompaction(datasource, "2024-03-04/2024-03-11", "week"));
        Polling.await("the old segments to go", Duration.ofMinutes(2))
                .until(() -> API.getSegments(datasource).size() == 1);
        Polling.await("the Historical to drop them", Duration.ofMinutes(2))
                .until(() ->
                        API.get("/druid/coordinator/v1/datasources/" + datasource + "/segments")
                                        .size()
                                == 1);
        TestDruid.awaitLoaded(datasource);
        return rows;
    }

    private List<Long> readIds(
            String datasource,
            String fromHistoricals,
            MapFunction<Long, Long> mapper,
            String... extraOptions)
            throws Exception {
        DruidSourceBuilder builder =
                DruidSource.builder()
                        .url(proxy.getAddress())
                        .datasource(datasource)
                        .column("id", long.class)
                        .fetchSize(100)
                        .option("scan.from-historicals", fromHistoricals);
        for (int i = 0; i < extraOptions.length; i += 2) {
            builder.option(extraOptions[i], extraOptions[i + 1]);
        }
        SqlRunner sql =
                mapper instanceof FailingMapper
                        ? new SqlRunner(
                                "parallelism.default",
                                "1",
                                "execution.checkpointing.interval",
                                "20 ms",
                                "restart-strategy.type",
                                "fixed-delay")
                        : new SqlRunner("parallelism.default", "1");
        return sql
                .getStreamEnvironment()
                .fromSource(
                        builder.build(
                                row -> row.get("id", Long.class), TypeInformation.of(Long.class)),
                        WatermarkStrategy.noWatermarks(),
                        "druid")
                .map(mapper)
                .returns(Long.class)
                .executeAndCollect(2 * ALL.size())
                .stream()
                .sorted()
                .toList();
    }

    private static String writeDatasource(int segmentsPerDay) throws Exception {
        String name = TestDruid.createUniqueName();
        StreamExecutionEnvironment job =
                new SqlRunner("parallelism.default", "1").getStreamEnvironment();
        job.fromSequence(0, ALL.size() - 1)
                .sinkTo(
                        DruidSink.<Long>builder()
                                .url(TestDruid.URL)
                                .datasource(name)
                                .deepStoragePath(TestDruid.DEEP_STORAGE.toString())
                                .bufferFlushMaxRows(ALL.size() / segmentsPerDay)
                                .column("__time", long.class, id -> NOON + id % DAYS * DAY + id)
                                .column("id", long.class, id -> id)
                                .build());
        job.execute();
        return name;
    }

    /**
     * Passes rows slowly until a checkpoint has been taken inside the first split, and then fails
     * once.
     */
    private static final class FailingMapper
            implements MapFunction<Long, Long>, CheckpointListener {
        static final AtomicInteger CRASHES = new AtomicInteger();

        private int checkpointsAfterFirstRow = -1;

        @Override
        public Long map(Long id) {
            checkpointsAfterFirstRow = Math.max(checkpointsAfterFirstRow, 0);
            if (CRASHES.get() == 0) {
                LockSupport.parkNanos(10_000_000);
                if (checkpointsAfterFirstRow >= 3) {
                    CRASHES.incrementAndGet();
                    throw new IllegalStateException("The task fails.");
                }
            }
            return id;
        }

        @Override
        public void notifyCheckpointComplete(long checkpoint) {
            checkpointsAfterFirstRow += checkpointsAfterFirstRow >= 0 ? 1 : 0;
        }
    }
}
