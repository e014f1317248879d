package dev.sluice.obhbase.client;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.common.client.NonRetriableException;
import dev.sluice.obhbase.client.ConnectionFactory.TableConnection;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.flink.annotation.Internal;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A thread-safe client for one table. It connects lazily, and throws the exceptions of {@link
 * ExceptionClassifier}.
 */
@Internal
public final class ObHBaseClient implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(ObHBaseClient.class);
    private static final byte[] PROBE_KEY = {'0'};

    private final ConnectionFactory connectionFactory;
    private final String table;
    private final AtomicReference<@Nullable TableConnection> connection = new AtomicReference<>();
    private volatile boolean closed;

    public ObHBaseClient(ConnectionFactory connectionFactory, String table) {
        this.connectionFactory = connectionFactory;
        this.table = table;
    }

    /** The rows of a scan. */
    @FunctionalInterface
    public interface ResultIterator {
        /** Returns null at the end. */
        @Nullable Result next() throws IOException;
    }

    /** If the family's table is missing, throws an exception that contains its DDL. */
    public void checkFamilyExists(String family) throws IOException {
        getRows(new FamilyProjection(family, List.of(PROBE_KEY)), List.of(new RowKey(PROBE_KEY)));
    }

    /** Sends mutations of one family. Only {@code batch} reports every error of the server. */
    public void write(String family, List<? extends Mutation> mutations) throws IOException {
        if (!mutations.isEmpty()) {
            call(
                    getFamilyTableName(family),
                    () -> {
                        getConnection().getTable().batch(mutations, new Object[mutations.size()]);
                        return true;
                    });
        }
    }

    /** Returns the cells of each existing key, in one request if the server supports that. */
    public Map<RowKey, List<Cell>> getRows(FamilyProjection columns, Collection<RowKey> keys)
            throws IOException {
        Map<RowKey, List<Cell>> found = new HashMap<>();
        if (keys.isEmpty()) {
            return found;
        }
        List<Get> gets = new ArrayList<>(keys.size());
        keys.forEach(key -> gets.add(columns.createGet(key.getBytes())));
        try {
            for (Result row :
                    call(
                            getFamilyTableName(columns.getFamily()),
                            () -> getConnection().getTable().get(gets))) {
                if (!row.isEmpty()) {
                    found.put(new RowKey(row.getRow()), row.listCells());
                }
            }
        } catch (InvalidRowException e) {
            // An invalid key has no row, but fails the request for the other keys.
            if (keys.size() > 1) {
                for (RowKey key : keys) {
                    found.putAll(getRows(columns, List.of(key)));
                }
            }
        }
        return found;
    }

    /** Adds the cells of {@code families} to each of {@code rows}. */
    public void addCells(List<FamilyProjection> families, Map<RowKey, List<Cell>> rows)
            throws IOException {
        for (FamilyProjection family : families) {
            getRows(family, rows.keySet())
                    .forEach((key, cells) -> rows.merge(key, cells, ObHBaseClient::concat));
        }
    }

    /**
     * Scanning several families requires a table group. An unfinished scan is left to expire on the
     * server, since closing it would block on an unresponsive server.
     */
    public ResultIterator scan(List<FamilyProjection> families, KeyRange range, int rowsPerRequest)
            throws IOException {
        Scan scan = new Scan().withStartRow(range.getStart()).withStopRow(range.getStop());
        scan.setCaching(rowsPerRequest);
        families.forEach(family -> family.addToScan(scan));
        String name =
                families.size() == 1 ? getFamilyTableName(families.get(0).getFamily()) : table;
        ResultScanner scanner = call(name, () -> getConnection().getTable().getScanner(scan));
        return () -> call(name, () -> Optional.ofNullable(scanner.next())).orElse(null);
    }

    /** Returns whether one scan can read all {@code families}, which must exist. */
    public boolean supportsMultiFamilyScan(List<FamilyProjection> families) {
        try {
            scan(families, new KeyRange(PROBE_KEY, KeyRange.getSuccessor(PROBE_KEY)), 1).next();
            return true;
        } catch (IOException e) {
            LOG.info("Scanning {} family by family, which is slower: {}", table, e.getMessage());
            return false;
        }
    }

    /** Returns the bounds between range partitions, or none if the server does not report them. */
    public List<byte[]> getPartitionBounds() {
        try {
            List<byte[]> bounds =
                    new ArrayList<>(List.of(call(table, () -> getConnection().getStartKeys())));
            bounds.removeIf(key -> key.length == 0);
            return List.copyOf(bounds);
        } catch (IOException e) {
            LOG.debug("The partitions of {} are unknown.", table, e);
            return List.of();
        }
    }

    /** Does not wait for a connecting thread, which closes its new connection itself. */
    @Override
    public void close() throws IOException {
        closed = true;
        TableConnection current = connection.getAndSet(null);
        if (current != null) {
            current.close();
        }
    }

    private synchronized TableConnection getConnection() throws Exception {
        TableConnection current = connection.get();
        if (current == null && !closed) {
            current = connectionFactory.connect(table);
            connection.set(current);
            LOG.info("Connected to {} for table {}.", connectionFactory.getUri(), table);
        }
        if (current == null || closed) {
            close();
            throw new NonRetriableException(
                    "The connection to " + connectionFactory.getUri() + " is closed.");
        }
        return current;
    }

    private <R> R call(String name, Callable<R> request) throws IOException {
        try {
            return request.call();
        } catch (Exception e) {
            throw ExceptionClassifier.classifyException(e, connectionFactory, name);
        }
    }

    private static List<Cell> concat(List<Cell> first, List<Cell> second) {
        List<Cell> cells = new ArrayList<>(first);
        cells.addAll(second);
        return cells;
    }

    private String getFamilyTableName(String family) {
        return table + "$" + family;
    }
}
