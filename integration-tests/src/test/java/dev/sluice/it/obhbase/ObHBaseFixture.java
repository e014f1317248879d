package dev.sluice.it.obhbase;

import dev.sluice.it.ConnectorFixture;
import dev.sluice.it.SharedServers;
import dev.sluice.obhbase.ObHBaseSink;
import dev.sluice.obhbase.ObHBaseSinkBuilder;
import dev.sluice.obhbase.ObHBaseSource;
import dev.sluice.obhbase.ObHBaseSourceBuilder;
import dev.sluice.servers.obhbase.FakeObkvServer;
import java.io.IOException;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.source.Source;

/** Stores ids in a hash-partitioned table, whose scans are not in key order. */
public final class ObHBaseFixture implements ConnectorFixture {
    @Override
    public String getName() {
        return "obhbase";
    }

    @Override
    public Server startServer() {
        FakeObkvServer server = SharedServers.getObkv();
        return new Server() {
            @Override
            public int getPort() {
                return server.getPort();
            }

            @Override
            public void prepareDataset(String dataset) {
                server.createTable(dataset, "f").withHashPartitions(3);
            }

            @Override
            public void close() throws IOException {
                server.close();
            }
        };
    }

    /** The client detects a closed connection only when its request times out. */
    @Override
    public Map<String, String> getOptions(String address, String dataset) {
        return Map.of(
                "odp-address",
                address,
                "database",
                FakeObkvServer.DATABASE,
                "username",
                FakeObkvServer.USERNAME,
                "password",
                PASSWORD,
                "table-name",
                dataset,
                "rowkey",
                "{k}",
                "column-family",
                "f",
                "properties.rpc.execute.timeout",
                "6000");
    }

    @Override
    public String getColumns() {
        return "k BIGINT, id BIGINT";
    }

    @Override
    public String getSqlValues() {
        return "id, id";
    }

    @Override
    public Sink<Long> createSink(Map<String, String> options) {
        ObHBaseSinkBuilder<Long> sink =
                ObHBaseSink.<Long>builder()
                        .column("k", Long.class, id -> id)
                        .column("id", Long.class, id -> id);
        options.forEach(sink::option);
        return sink.build();
    }

    @Override
    public Source<Long, ?, ?> createSource(Map<String, String> options) {
        ObHBaseSourceBuilder source =
                ObHBaseSource.builder()
                        .column("k", Long.class)
                        .column("id", Long.class)
                        .fetchSize(500);
        options.forEach(source::option);
        return source.build(row -> row.get("id", Long.class), Types.LONG);
    }
}
