package dev.sluice.iotdb.client;

import static java.util.Objects.requireNonNull;

import dev.sluice.common.client.ConnectFailedException;
import dev.sluice.common.client.Endpoint;
import dev.sluice.common.client.RetriableException;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.apache.flink.annotation.Internal;
import org.apache.iotdb.common.rpc.thrift.TSStatus;
import org.apache.iotdb.service.rpc.thrift.IClientRPCService;
import org.apache.iotdb.service.rpc.thrift.ServerProperties;
import org.apache.iotdb.service.rpc.thrift.TSCloseOperationReq;
import org.apache.iotdb.service.rpc.thrift.TSDeleteDataReq;
import org.apache.iotdb.service.rpc.thrift.TSExecuteStatementReq;
import org.apache.iotdb.service.rpc.thrift.TSExecuteStatementResp;
import org.apache.iotdb.service.rpc.thrift.TSFetchResultsReq;
import org.apache.iotdb.service.rpc.thrift.TSFetchResultsResp;
import org.apache.iotdb.service.rpc.thrift.TSInsertRecordsReq;
import org.apache.iotdb.service.rpc.thrift.TSInsertTabletReq;
import org.apache.iotdb.service.rpc.thrift.TSInsertTabletsReq;
import org.apache.iotdb.service.rpc.thrift.TSOpenSessionReq;
import org.apache.iotdb.service.rpc.thrift.TSOpenSessionResp;
import org.apache.iotdb.service.rpc.thrift.TSProtocolVersion;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.apache.thrift.transport.TTransportException;
import org.jspecify.annotations.Nullable;

/**
 * A single-threaded login to one DataNode. It closes on its first retriable error, so a successful
 * response proves that the node has not restarted since the login.
 */
@Internal
public final class Session implements Closeable {
    /** The server's default of 1 minute would cancel a query under back-pressure. */
    private static final long QUERY_TIMEOUT_MILLIS = TimeUnit.DAYS.toMillis(365);

    private static final int METADATA_FETCH_SIZE = 10_000;

    private final Endpoint node;
    private final IoTDBConnectionConfig config;
    private final Socket socket = new Socket();
    private IClientRPCService.@Nullable Client client;
    private long sessionId;
    private long statementId;
    private Precision precision = Precision.MS;
    private int maxRequestBytes;
    private boolean usesDatabase;

    Session(Endpoint node, IoTDBConnectionConfig config) {
        this.node = node;
        this.config = config;
    }

    void open() throws IOException {
        TSOpenSessionReq login =
                new TSOpenSessionReq(
                                TSProtocolVersion.IOTDB_SERVICE_PROTOCOL_V3,
                                config.zone.getId(),
                                config.username)
                        .setPassword(config.password.getValue())
                        .setConfiguration(
                                Map.of(
                                        "version",
                                        config.sqlVersion,
                                        "sql_dialect",
                                        config.database == null ? "tree" : "table"));
        try {
            client = config.transport.connect(socket, node);
        } catch (SSLHandshakeException e) {
            throw e.getCause() instanceof GeneralSecurityException
                    ? new IOException(
                            "Cannot trust the certificate of IoTDB at "
                                    + node
                                    + ": "
                                    + e.getMessage()
                                    + ". Check 'tls.truststore', and that the certificate names this host.")
                    : createConnectException(e);
        } catch (SocketException
                | SocketTimeoutException
                | UnknownHostException
                | SSLException
                | TException e) {
            throw createConnectException(e);
        }
        TSOpenSessionResp response = call(rpc -> rpc.openSession(login));
        try {
            StatusClassifier.checkStatus(response.getStatus(), node);
        } catch (IoTDBServerException e) {
            throw new IOException(
                    "Cannot log in as '"
                            + config.username
                            + "'. Check 'username' and 'password'. "
                            + e.getMessage());
        }
        sessionId = response.getSessionId();
        statementId = call(rpc -> rpc.requestStatementId(sessionId));
        ServerProperties server = call(IClientRPCService.Client::getProperties);
        precision = Precision.valueOf(server.getTimestampPrecision().toUpperCase(Locale.ROOT));
        maxRequestBytes = Math.min(config.transport.maxFrameBytes, server.getThriftMaxFrameSize());
    }

    public String getUsername() {
        return config.username;
    }

    public Endpoint getNode() {
        return node;
    }

    /** Returns the server's timestamp precision. */
    public Precision getPrecision() {
        return precision;
    }

    /** The server closes the connection on a larger request. */
    public int getMaxRequestBytes() {
        return maxRequestBytes;
    }

    public void execute(String sql) throws IOException {
        checkStatus(
                call(rpc ->
                                rpc.executeUpdateStatementV2(
                                        new TSExecuteStatementReq(sessionId, sql, statementId)))
                        .getStatus());
    }

    /** Selects the table-model database, if one is configured. It must exist. */
    public void useDatabase() throws IOException {
        if (config.database != null && !usesDatabase) {
            execute("USE " + SqlEscaper.quoteIdentifier(config.database));
            usesDatabase = true;
        }
    }

    public QueryResult query(String sql) throws IOException {
        return query(sql, METADATA_FETCH_SIZE);
    }

    public QueryResult query(String sql, int fetchSize) throws IOException {
        TSExecuteStatementReq request =
                new TSExecuteStatementReq(sessionId, sql, statementId)
                        .setFetchSize(fetchSize)
                        .setTimeout(QUERY_TIMEOUT_MILLIS);
        TSExecuteStatementResp response = call(rpc -> rpc.executeQueryStatementV2(request));
        checkStatus(response.getStatus());
        return new QueryResult(this, response, fetchSize);
    }

    /** Returns the redirect for each tablet. */
    public LeaderRedirects insert(TSInsertTabletsReq tablets) throws IOException {
        return write(rpc -> rpc.insertTablets(tablets.setSessionId(sessionId)));
    }

    /** Returns the redirect for each record. */
    public LeaderRedirects insert(TSInsertRecordsReq records) throws IOException {
        return write(rpc -> rpc.insertRecords(records.setSessionId(sessionId)));
    }

    /** Returns the redirect for each row. */
    public LeaderRedirects insert(TSInsertTabletReq tableRows) throws IOException {
        useDatabase();
        return write(rpc -> rpc.insertTablet(tableRows.setSessionId(sessionId)));
    }

    /** Deletes the points of {@code series} at {@code time}. */
    public void deletePoints(List<String> series, long time) throws IOException {
        checkStatus(
                call(rpc -> rpc.deleteData(new TSDeleteDataReq(sessionId, series, time, time))));
    }

    /**
     * Lists the sessions that are open on this DataNode, this one included. The protocol has no
     * request for a node's id, but two sessions share a node exactly if these lists overlap.
     */
    public Set<String> listNodeSessions() throws IOException {
        return call(IClientRPCService.Client::fetchAllConnectionsInfo)
                .getConnectionInfoList()
                .stream()
                .map(info -> info.getConnectionId() + "@" + info.getLogInTime())
                .collect(Collectors.toSet());
    }

    public boolean isOpen() {
        return !socket.isClosed();
    }

    /** Thread-safe. The server then closes the session and its queries. */
    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    TSFetchResultsResp fetchResults(long queryId, int fetchSize) throws IOException {
        TSFetchResultsReq request =
                new TSFetchResultsReq(sessionId, "", fetchSize, queryId, true)
                        .setTimeout(QUERY_TIMEOUT_MILLIS)
                        .setStatementId(statementId);
        TSFetchResultsResp response = call(rpc -> rpc.fetchResultsV2(request));
        checkStatus(response.getStatus());
        return response;
    }

    void closeQuery(long queryId) throws IOException {
        TSCloseOperationReq request =
                new TSCloseOperationReq(sessionId).setStatementId(statementId).setQueryId(queryId);
        checkStatus(call(rpc -> rpc.closeOperation(request)));
    }

    private LeaderRedirects write(Rpc<TSStatus> insert) throws IOException {
        TSStatus status = call(insert);
        try {
            StatusClassifier.checkWrite(status, node);
        } catch (RetriableException e) {
            close();
            throw e;
        }
        return new LeaderRedirects(status);
    }

    private void checkStatus(TSStatus status) throws IOException {
        try {
            StatusClassifier.checkStatus(status, node);
        } catch (RetriableException e) {
            close();
            throw e;
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The timeout closes the socket.
    private <R> R call(Rpc<R> rpc) throws IOException {
        // A socket's own timeout does not cover a write to a server that has stopped reading.
        CompletableFuture<Boolean> timedOut =
                new CompletableFuture<Boolean>()
                        .completeOnTimeout(
                                true, config.transport.timeout.toMillis(), TimeUnit.MILLISECONDS);
        timedOut.thenAccept(expired -> {
            if (expired) {
                close();
            }
        });
        try {
            return rpc.call(requireNonNull(client));
        } catch (TException e) {
            close();
            throw timedOut.getNow(false)
                    ? new RetriableException(
                            "IoTDB at " + node + " did not respond within 'connection.timeout'")
                    : translateException(e);
        } finally {
            timedOut.complete(false);
        }
    }

    private IOException translateException(TException failure) {
        if (failure instanceof TTransportException
                && ((TTransportException) failure).getType()
                        == TTransportException.CORRUPTED_DATA) {
            return new IOException(
                    String.format(
                            "Cannot read the response from %s: %s Check that this is IoTDB's RPC port,"
                                    + " and 'tls.enabled' and 'connection.max-frame-size'.",
                            node, failure.getMessage()));
        }
        if (failure instanceof TApplicationException) {
            return new IOException(
                    "The server at "
                            + node
                            + " failed: "
                            + failure.getMessage()
                            + ". Is it an IoTDB DataNode, 1.3 or later?");
        }
        return sessionId == 0
                ? new ConnectFailedException(
                        String.format(
                                "The server at %s closed the connection during login. Check that this is IoTDB's RPC port, and"
                                        + " that 'tls.enabled' and 'connection.compression' match its settings",
                                node),
                        failure)
                : new RetriableException(
                        "Lost the connection to IoTDB at " + node + ": " + failure.getMessage(),
                        failure);
    }

    private RetriableException createConnectException(Exception cause) {
        String reason = cause instanceof UnknownHostException ? "unknown host" : cause.getMessage();
        return new ConnectFailedException(
                "Cannot reach IoTDB at " + node + " (" + reason + "). Check 'node-urls'", cause);
    }

    @FunctionalInterface
    private interface Rpc<R> {
        R call(IClientRPCService.Client client) throws TException;
    }
}
