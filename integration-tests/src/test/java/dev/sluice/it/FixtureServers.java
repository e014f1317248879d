package dev.sluice.it;

import dev.sluice.common.testing.SqlRunner;
import dev.sluice.servers.PortAllocator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.CollectionUtil;

/** One server for each connector, started on first use and shared by the tests of this JVM. */
public final class FixtureServers {
    private static final Map<String, ConnectorFixture.Server> SERVERS = new HashMap<>();
    private static final AtomicInteger DATASET_COUNTER = new AtomicInteger();

    private FixtureServers() {}

    public static synchronized ConnectorFixture.Server getOrStartServer(ConnectorFixture fixture)
            throws Exception {
        if (!SERVERS.containsKey(fixture.getName())) {
            SERVERS.put(fixture.getName(), fixture.startServer());
        }
        return SERVERS.get(fixture.getName());
    }

    public static String createDataset(ConnectorFixture fixture) throws Exception {
        String dataset = "numbers" + DATASET_COUNTER.incrementAndGet();
        getOrStartServer(fixture).prepareDataset(dataset);
        return dataset;
    }

    public static Map<String, String> getOptions(ConnectorFixture fixture, String dataset)
            throws Exception {
        return fixture.getOptions(
                PortAllocator.LOOPBACK + ":" + getOrStartServer(fixture).getPort(), dataset);
    }

    /** Writes the ids from 0 to {@code rowCount - 1}, with an embedded job. */
    public static void writeIds(ConnectorFixture fixture, String dataset, long rowCount)
            throws Exception {
        StreamExecutionEnvironment env = SqlRunner.createEnvironment();
        env.fromSequence(0, rowCount - 1).sinkTo(fixture.createSink(getOptions(fixture, dataset)));
        env.execute();
    }

    /** Returns the stored ids, sorted and with any duplicates. */
    public static List<Long> readIds(ConnectorFixture fixture, String dataset) throws Exception {
        StreamExecutionEnvironment env = SqlRunner.createEnvironment();
        return CollectionUtil.iteratorToList(
                        env.fromSource(
                                        fixture.createSource(getOptions(fixture, dataset)),
                                        WatermarkStrategy.noWatermarks(),
                                        "stored")
                                .executeAndCollect())
                .stream()
                .sorted()
                .toList();
    }
}
