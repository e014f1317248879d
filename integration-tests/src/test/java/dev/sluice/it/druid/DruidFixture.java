package dev.sluice.it.druid;

import dev.sluice.druid.DruidSink;
import dev.sluice.druid.DruidSinkBuilder;
import dev.sluice.druid.DruidSource;
import dev.sluice.druid.DruidSourceBuilder;
import dev.sluice.it.ConnectorFixture;
import dev.sluice.servers.druid.LocalDruid;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.source.Source;

/**
 * Stores ids as rows of two days, with inline ingestion. Reads use the Broker, so that they pass
 * through the fault proxy.
 */
public final class DruidFixture implements ConnectorFixture {
    private static final long DAY_MILLIS = 86_400_000;

    @Override
    public String getName() {
        return "druid";
    }

    @Override
    public Server startServer() {
        LocalDruid druid = DruidClusterTestUtils.DRUID;
        return new Server() {
            @Override
            public int getPort() {
                return druid.getPort(LocalDruid.Node.ROUTER);
            }

            @Override
            public void close() {
                druid.close();
            }
        };
    }

    @Override
    public Map<String, String> getOptions(String address, String dataset) {
        Map<String, String> options =
                new HashMap<>(Map.of("url", address, "datasource", dataset, "time-column", "ts"));
        options.putAll(
                Map.of(
                        "username",
                        "flink",
                        "password",
                        PASSWORD,
                        "scan.from-historicals",
                        "false"));
        return options;
    }

    @Override
    public String getColumns() {
        return "ts BIGINT, id BIGINT";
    }

    @Override
    public String getSqlValues() {
        return "MOD(id, 2) * " + DAY_MILLIS + " + id, id";
    }

    @Override
    public Sink<Long> createSink(Map<String, String> options) {
        DruidSinkBuilder<Long> sink =
                DruidSink.<Long>builder()
                        .column("ts", Long.class, id -> id % 2 * DAY_MILLIS + id)
                        .column("id", Long.class, id -> id);
        options.forEach(sink::option);
        return sink.build();
    }

    @Override
    public Source<Long, ?, ?> createSource(Map<String, String> options) {
        DruidSourceBuilder source =
                DruidSource.builder()
                        .column("ts", Long.class)
                        .column("id", Long.class)
                        .fetchSize(500);
        options.forEach(source::option);
        return source.build(row -> row.get("id", Long.class), Types.LONG);
    }
}
