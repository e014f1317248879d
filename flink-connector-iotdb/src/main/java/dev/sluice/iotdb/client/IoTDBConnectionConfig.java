package dev.sluice.iotdb.client;

import dev.sluice.common.client.Endpoint;
import dev.sluice.common.client.Secret;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The addresses, credentials and transport of a connection. */
@Internal
public final class IoTDBConnectionConfig implements Serializable {
    private static final long serialVersionUID = 1L;

    private final ArrayList<Endpoint> nodes;
    final String username;
    final Secret password;
    final ZoneId zone;
    final ThriftTransportFactory transport;
    final String sqlVersion;

    /** Null in the tree model. */
    final @Nullable String database;

    public IoTDBConnectionConfig(
            List<Endpoint> nodes,
            String username,
            Secret password,
            ZoneId zone,
            ThriftTransportFactory transport) {
        this(nodes, username, password, zone, transport, "V_1_0", null);
    }

    private IoTDBConnectionConfig(
            List<Endpoint> nodes,
            String username,
            Secret password,
            ZoneId zone,
            ThriftTransportFactory transport,
            String sqlVersion,
            @Nullable String database) {
        this.nodes = new ArrayList<>(nodes);
        this.username = username;
        this.password = password;
        this.zone = zone;
        this.transport = transport;
        this.sqlVersion = sqlVersion;
        this.database = database;
    }

    public List<Endpoint> getNodes() {
        return Collections.unmodifiableList(nodes);
    }

    public String getUsername() {
        return username;
    }

    public IoTDBConnectionConfig forTableModel(String database) {
        return new IoTDBConnectionConfig(
                nodes, username, password, zone, transport, sqlVersion, database);
    }

    public IoTDBConnectionConfig withSqlVersion(String version) {
        return new IoTDBConnectionConfig(
                nodes, username, password, zone, transport, version, database);
    }

    public IoTDBConnectionConfig withNode(Endpoint node) {
        return new IoTDBConnectionConfig(
                List.of(node), username, password, zone, transport, sqlVersion, database);
    }

    /** Returns the namespace of this server's lineage datasets. */
    public String getLineageNamespace() {
        return "iotdb://" + nodes.get(0);
    }
}
