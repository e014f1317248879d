package dev.sluice.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.servers.FaultProxy;
import dev.sluice.servers.Polling;
import dev.sluice.servers.flink.EmbeddedCluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.runtime.testutils.InMemoryReporter;
import org.apache.flink.runtime.testutils.MiniClusterResourceConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.lineage.LineageVertexProvider;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Tests the metrics and the lineage that each connector reports. */
class OperationsITCase {
    private static final int ROW_COUNT = 1_000;
    private static final Duration LATENCY = Duration.ofMillis(20);
    private static final InMemoryReporter REPORTER = InMemoryReporter.createWithRetainedMetrics();

    @RegisterExtension
    static final MiniClusterExtension FLINK =
            new MiniClusterExtension(
                    new MiniClusterResourceConfiguration.Builder()
                            .setNumberSlotsPerTaskManager(2)
                            .setConfiguration(
                                    REPORTER.addToConfiguration(
                                            EmbeddedCluster.createLoopbackConfiguration()))
                            .build());

    @ParameterizedTest(name = "{0}")
    @MethodSource(ConnectorFixture.METHOD_SOURCE)
    void testMetricsCountWrittenAndReadRows(ConnectorFixture fixture) throws Exception {
        String dataset = FixtureServers.createDataset(fixture);
        Map<String, String> options = FixtureServers.getOptions(fixture, dataset);
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();

        JobExecutionResult writeResult = writeThroughOutage(fixture, dataset, env);
        JobID writeJobId = writeResult.getJobID();
        env.fromSource(fixture.createSource(options), WatermarkStrategy.noWatermarks(), "database")
                .sinkTo(new DiscardingSink<>());
        JobID readJobId = env.execute().getJobID();

        assertThat(sumMetric(writeJobId, "numRecordsSend")).isEqualTo(ROW_COUNT);
        assertThat(sumMetric(writeJobId, "numBytesSend")).isGreaterThan(ROW_COUNT);
        for (String name : List.of("numRecordsSendErrors", "numSkippedRows", "bufferedBytes")) {
            assertThat(sumMetric(writeJobId, name)).as(name).isZero();
        }
        assertThat(sumMetric(writeJobId, "numRetries")).isPositive();
        // Druid's writer only passes a batch to its committer, and so waits for no response.
        long minSendMillis = fixture.getName().equals("druid") ? 0 : 2 * LATENCY.toMillis();
        assertThat(sumMetric(writeJobId, "currentSendTime"))
                .isBetween(minSendMillis, env.getParallelism() * writeResult.getNetRuntime());
        if (fixture.getName().equals("druid")) {
            assertThat(sumMetric(writeJobId, "numCommittedRows")).isEqualTo(ROW_COUNT);
            assertThat(sumMetric(writeJobId, "lastCommitTime")).isPositive();
        }
        assertThat(sumMetric(readJobId, "numRecordsIn")).isEqualTo(ROW_COUNT);
        assertThat(sumMetric(readJobId, "numBytesIn")).isGreaterThan(ROW_COUNT);
        assertThat(sumMetric(readJobId, "numRetries")).isZero();
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource(ConnectorFixture.METHOD_SOURCE)
    void testSinkAndSourceReportSameLineageDataset(ConnectorFixture fixture) {
        Map<String, String> options = fixture.getOptions("localhost:1234", "meters");

        assertThat(getLineageDatasets(fixture.createSink(options)))
                .isEqualTo(getLineageDatasets(fixture.createSource(options)))
                .singleElement()
                .asString()
                .startsWith(fixture.getName() + "://localhost:1234")
                .contains("meters");
    }

    /** Writes through a slow proxy, which is down until the writer has counted a retry. */
    private static JobExecutionResult writeThroughOutage(
            ConnectorFixture fixture, String dataset, StreamExecutionEnvironment env)
            throws Exception {
        try (FaultProxy proxy =
                new FaultProxy(FixtureServers.getOrStartServer(fixture).getPort())) {
            proxy.setLatency(LATENCY);
            proxy.rejectConnections();
            env.fromSequence(0, ROW_COUNT - 1)
                    .sinkTo(fixture.createSink(fixture.getOptions(proxy.getAddress(), dataset)))
                    .name("database");
            JobClient job = env.executeAsync();
            Polling.await("a retry in numRetries", Duration.ofMinutes(1))
                    .until(() ->
                            REPORTER.findMetrics(job.getJobID(), "numRetries").values().stream()
                                    .anyMatch(metric -> ((Counter) metric).getCount() > 0));
            proxy.recover();
            return job.getJobExecutionResult().get();
        }
    }

    /** Sums a metric over the connector's operators, of which at least one must report it. */
    private static long sumMetric(JobID job, String name) {
        List<Metric> metrics =
                REPORTER.findOperatorMetricGroups(job, "database").stream()
                        .map(REPORTER::getMetricsByGroup)
                        .filter(group -> group.containsKey(name))
                        .map(group -> group.get(name))
                        .toList();
        assertThat(metrics).as(name).isNotEmpty();
        return metrics.stream()
                .mapToLong(metric ->
                        metric instanceof Counter counter
                                ? counter.getCount()
                                : ((Number) ((Gauge<?>) metric).getValue()).longValue())
                .sum();
    }

    private static List<String> getLineageDatasets(Object connector) {
        return ((LineageVertexProvider) connector)
                .getLineageVertex().datasets().stream()
                        .map(dataset -> dataset.namespace() + " " + dataset.name())
                        .toList();
    }
}
