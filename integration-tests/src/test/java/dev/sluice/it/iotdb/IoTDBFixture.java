package dev.sluice.it.iotdb;

import dev.sluice.iotdb.IoTDBSink;
import dev.sluice.iotdb.IoTDBSinkBuilder;
import dev.sluice.iotdb.IoTDBSource;
import dev.sluice.iotdb.IoTDBSourceBuilder;
import dev.sluice.it.ConnectorFixture;
import dev.sluice.it.SharedServers;
import dev.sluice.servers.iotdb.LocalIoTDB;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.source.Source;

/** Stores ids as readings of twenty devices. */
public final class IoTDBFixture implements ConnectorFixture {

    @Override
    public String getName() {
        return "iotdb";
    }

    @Override
    public Server startServer() {
        LocalIoTDB server = SharedServers.getIoTDB();
        IoTDBAdmin.executeOnTree(
                "CREATE USER flink '" + PASSWORD + "'", "GRANT ALL ON root.** TO USER flink");
        return new Server() {
            @Override
            public int getPort() {
                return server.getPort(0);
            }

            @Override
            public void close() {
                server.close();
            }
        };
    }

    @Override
    public Map<String, String> getOptions(String address, String dataset) {
        return Map.of(
                "node-urls",
                address,
                "username",
                "flink",
                "password",
                PASSWORD,
                "path",
                "root.it." + dataset,
                "device-column",
                "device",
                "time-column",
                "ts");
    }

    @Override
    public String getColumns() {
        return "ts BIGINT, device STRING, id BIGINT";
    }

    @Override
    public String getSqlValues() {
        return "id, 'd' || CAST(MOD(id, 20) AS STRING), id";
    }

    @Override
    public Sink<Long> createSink(Map<String, String> options) {
        IoTDBSinkBuilder<Long> sink =
                IoTDBSink.<Long>builder()
                        .column("ts", Long.class, id -> id)
                        .column("device", String.class, id -> "d" + id % 20)
                        .column("id", Long.class, id -> id);
        options.forEach(sink::option);
        return sink.build();
    }

    @Override
    public Source<Long, ?, ?> createSource(Map<String, String> options) {
        IoTDBSourceBuilder source =
                IoTDBSource.builder()
                        .column("ts", Long.class)
                        .column("device", String.class)
                        .column("id", Long.class)
                        .fetchSize(500);
        options.forEach(source::option);
        return source.build(row -> row.get("id", Long.class), Types.LONG);
    }
}
