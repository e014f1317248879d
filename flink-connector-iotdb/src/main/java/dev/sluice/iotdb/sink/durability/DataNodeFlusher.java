package dev.sluice.iotdb.sink.durability;

import dev.sluice.common.client.Endpoint;
import dev.sluice.common.client.RetriableException;
import dev.sluice.iotdb.client.Connection;
import dev.sluice.iotdb.client.IoTDBConnectionConfig;
import dev.sluice.iotdb.client.IoTDBServerException;
import dev.sluice.iotdb.client.Session;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.flink.annotation.Internal;

/**
 * Flushes every running DataNode, and verifies that none has restarted since the last flush.
 *
 * <p>A session to each node is opened before the first write. A successful flush on it proves that
 * the process that received the writes has persisted them. After a {@link RetriableException}, the
 * caller must call {@link #openSessions} and resend.
 */
@Internal
public final class DataNodeFlusher implements Closeable {
    private static final String DOWN = "Unknown";

    private final IoTDBConnectionConfig config;
    private final List<Connection> connections = new CopyOnWriteArrayList<>();
    private final List<Session> sessions = new ArrayList<>();
    private Set<Integer> connectedNodeIds = Set.of();

    public DataNodeFlusher(IoTDBConnectionConfig config) {
        this.config = config;
    }

    /** Opens new sessions, and checks that the user may flush. */
    public void openSessions(Session anyNode, String missingDatabase) throws IOException {
        close();
        connections.clear();
        sessions.clear();
        try {
            flushDatabase(anyNode, missingDatabase);
            connect(anyNode);
        } catch (IoTDBServerException e) {
            throw e.getCode() != IoTDBServerException.NO_PERMISSION
                    ? e
                    : new IOException(
                            String.format(
                                    "User '%1$s' may not flush, which 'sink.durability' = 'flushed' needs. Either run"
                                            + " GRANT SYSTEM ON root.** TO USER %1$s, or set 'sink.durability' = 'acknowledged',"
                                            + " which is safe only with wal_mode=SYNC on the server. %2$s",
                                    config.getUsername(), e.getMessage()));
        }
    }

    /** Returns one of the open sessions. */
    public Session getAnySession() {
        return sessions.get(0);
    }

    public void flush(List<String> databases) throws IOException {
        for (Session session : sessions) {
            for (String database : databases) {
                flushDatabase(session, database);
            }
        }
        if (!connectedNodeIds.containsAll(new DataNodeList(getAnySession()).running)) {
            throw new RetriableException("A DataNode has joined or rejoined the cluster");
        }
    }

    @Override
    public void close() {
        connections.forEach(Connection::close);
    }

    private void connect(Session anyNode) throws IOException {
        DataNodeList cluster = new DataNodeList(anyNode);
        int requiredCount = Math.max(1, cluster.running.size());
        Set<Endpoint> addresses = new LinkedHashSet<>(List.of(anyNode.getNode()));
        addresses.addAll(config.getNodes());
        StringJoiner errors = new StringJoiner("; ", "", ". ").setEmptyValue("");
        Set<String> seenSessions = new HashSet<>();
        for (Endpoint address : addresses) {
            connectIfNewNode(address, seenSessions, errors);
        }
        for (Endpoint address : cluster.advertised) {
            if (sessions.size() < requiredCount
                    && cluster.advertised.size() > 1
                    && addresses.add(address)) {
                connectIfNewNode(address, seenSessions, errors);
            }
        }
        if (sessions.size() < requiredCount) {
            throw new RetriableException(
                    String.format(
                            "%s'sink.durability' = 'flushed' needs a connection to each of the %d running DataNodes, but %s reach %d. List an address of each DataNode in 'node-urls'",
                            errors, requiredCount, addresses, sessions.size()));
        }
        connectedNodeIds = cluster.running;
    }

    /** Aliases and load balancers let several addresses reach one node, which must count once. */
    private void connectIfNewNode(Endpoint address, Set<String> seenSessions, StringJoiner errors)
            throws IOException {
        Connection connection = new Connection(config.withNode(address));
        connections.add(connection);
        try {
            Session session = connection.getSession();
            Set<String> nodeSessions = session.listNodeSessions();
            if (Collections.disjoint(seenSessions, nodeSessions)) {
                seenSessions.addAll(nodeSessions);
                sessions.add(session);
            } else {
                connection.close();
            }
        } catch (RetriableException e) {
            errors.add(e.getMessage());
        }
    }

    /** One database at a time, since a node flushes none of a list if it lacks one of them. */
    private static void flushDatabase(Session session, String database) throws IOException {
        try {
            session.execute("FLUSH " + database + " ON LOCAL");
        } catch (IoTDBServerException e) {
            if (e.getCode() != IoTDBServerException.NO_DATABASE) {
                throw e;
            }
        }
    }

    /** The result of SHOW DATANODES. */
    private static final class DataNodeList {
        final Set<Integer> running = new HashSet<>();
        final List<Endpoint> advertised = new ArrayList<>();

        DataNodeList(Session session) throws IOException {
            session.query("SHOW DATANODES")
                    .forEach((block, row) -> {
                        advertised.add(
                                new Endpoint(
                                        block.getText(2, row), block.getColumn(3).getInt(row)));
                        if (!block.getText(1, row).startsWith(DOWN)) {
                            running.add(block.getColumn(0).getInt(row));
                        }
                    });
        }
    }
}
