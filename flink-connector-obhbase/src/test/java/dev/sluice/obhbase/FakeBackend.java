package dev.sluice.obhbase;

import com.alipay.oceanbase.rpc.ObGlobal;
import dev.sluice.common.ConnectorBuilder;
import dev.sluice.common.config.OptionReader;
import dev.sluice.obhbase.client.ConnectionFactory;
import dev.sluice.servers.Polling;
import dev.sluice.servers.obhbase.FakeObkvServer;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;

/** The OceanBase client against the fake server. */
public final class FakeBackend implements Backend {
    public final FakeObkvServer server;

    public FakeBackend(String version) {
        resetServerVersion();
        server = FakeObkvServer.start(version);
    }

    /** The client caches the first server's version in a static field. */
    static void resetServerVersion() {
        ObGlobal.OB_VERSION = 0;
    }

    public Map<String, String> getOptions() {
        return Map.of(
                "odp-address", server.getAddress(),
                "database", FakeObkvServer.DATABASE,
                "username", FakeObkvServer.USERNAME,
                "password", FakeObkvServer.PASSWORD);
    }

    public <B extends ConnectorBuilder<B>> B configureConnection(B builder) {
        getOptions().forEach(builder::option);
        return builder;
    }

    @Override
    public String getSqlOptions() {
        return server.getSqlOptions();
    }

    @Override
    public ConnectionFactory getConnectionFactory() {
        return ConnectionConfigParser.parse(OptionReader.of(getOptions(), ObHBaseOptions.ALL));
    }

    @Override
    public void createTable(String name, String... families) {
        server.createTable(name, families).withMaxValueLength(MAX_VALUE_LENGTH);
    }

    /** Fails if a job has left a connection open. */
    public void awaitNoConnections() {
        Polling.await("all clients to close", Duration.ofSeconds(30))
                .until(() -> server.getOpenConnectionCount() == 0);
    }

    @Override
    public void close() throws IOException {
        try (server) {
            awaitNoConnections();
        }
    }
}
