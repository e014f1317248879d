package dev.sluice.iotdb.client;

import dev.sluice.common.client.ConnectFailedException;
import dev.sluice.common.client.Endpoint;
import dev.sluice.common.client.RetriableException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one session open, and fails over to the next node. */
@Internal
public final class Connection implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

    private final IoTDBConnectionConfig config;
    private int nextNode;
    private volatile @Nullable Session session;
    private volatile boolean closed;

    public Connection(IoTDBConnectionConfig config) {
        this.config = config;
        // Distributes a job's connections over the nodes.
        this.nextNode = ThreadLocalRandom.current().nextInt(config.getNodes().size());
    }

    /** Returns the open session, or attempts each node once to open one. */
    public Session getSession() throws IOException {
        Session current = session;
        if (current != null && current.isOpen()) {
            return current;
        }
        List<Endpoint> nodes = config.getNodes();
        StringJoiner errors = new StringJoiner("; ");
        boolean anyNodeResponded = false;
        for (int attempt = 0; attempt < nodes.size(); attempt++) {
            nextNode = (nextNode + 1) % nodes.size();
            try {
                return open(nodes.get(nextNode));
            } catch (RetriableException e) {
                errors.add(e.getMessage());
                anyNodeResponded |= !(e instanceof ConnectFailedException);
            }
        }
        throw anyNodeResponded
                ? new RetriableException(errors.toString())
                : new ConnectFailedException(errors.toString());
    }

    /** Thread-safe. An in-flight call fails. */
    @Override
    public void close() {
        closed = true;
        Session current = session;
        if (current != null) {
            current.close();
        }
    }

    private Session open(Endpoint node) throws IOException {
        Session newSession = new Session(node, config);
        session = newSession;
        try {
            if (closed) {
                throw new InterruptedIOException("The connection to IoTDB has been closed.");
            }
            newSession.open();
            LOG.info("Connected to IoTDB at {} as user '{}'", node, config.username);
            return newSession;
        } catch (IOException e) {
            newSession.close();
            throw e;
        }
    }
}
