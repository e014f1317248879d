package dev.sluice.servers.obhbase;

import dev.sluice.servers.PortAllocator;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/**
 * A loopback server that emulates OceanBase behind a proxy. It is derived from the OceanBase
 * client's source, and has not been compared with a real server.
 */
public final class FakeObkvServer implements AutoCloseable {
    public static final String USERNAME = "sluice@test#local";
    public static final String PASSWORD = "open-sesame";
    public static final String DATABASE = "test";

    private static final int LOGIN = 0x1101;
    private static final int CLASSIC_BATCH = 0x1103;
    private static final int GET = 0x1104;
    private static final int SCAN = 0x1106;
    private static final int LOG_STREAM_BATCH = 0x1125;
    private static final int REGIONS = 0x1128;
    private static final int FAST_PUT = 0x1129;

    private final ServerVersion version;
    private final FakeDatabase database;
    private final BatchRequestHandler batchHandler;
    private final ReadRequestHandler readHandler;
    private final ServerSocket listener;
    private final ExecutorService threads =
            Executors.newCachedThreadPool(FakeObkvServer::createDaemonThread);
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final LongAdder requests = new LongAdder();
    private volatile String password = PASSWORD;
    private volatile Duration delay = Duration.ZERO;
    private volatile Supplier<InjectedFault> faults = () -> InjectedFault.NONE;

    /** Starts on a free port as a release such as 4.2.5.4. */
    public static FakeObkvServer start(String version) {
        return new FakeObkvServer(version);
    }

    private FakeObkvServer(String version) {
        this.version = new ServerVersion(version);
        this.database = new FakeDatabase(this.version);
        this.batchHandler = new BatchRequestHandler(database, this.version);
        this.readHandler = new ReadRequestHandler(database, this.version);
        try {
            listener = new ServerSocket(0, 0, InetAddress.getByName(PortAllocator.LOOPBACK));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        threads.execute(this::acceptConnections);
    }

    public int getPort() {
        return listener.getLocalPort();
    }

    /** The value for {@code odp-address}. */
    public String getAddress() {
        return PortAllocator.LOOPBACK + ":" + getPort();
    }

    /** Returns the connection options of a SQL table, without the table name. */
    public String getSqlOptions() {
        return ("'connector' = 'obhbase', 'odp-address' = '%s', 'database' = '%s',"
                        + " 'username' = '%s', 'password' = '%s'")
                .formatted(getAddress(), DATABASE, USERNAME, password);
    }

    /** Creates an empty table, replacing any of that name. */
    public FakeTable createTable(String name, String... families) {
        return database.createTable(name, Set.of(families));
    }

    /** Creates a family's table when a request first names it, for scripts that cannot. */
    public void createTablesOnDemand() {
        database.createTablesOnDemand();
    }

    public void changePassword(String newPassword) {
        password = newPassword;
    }

    /** Delays each request, to simulate network and disk latency. */
    public void setDelay(Duration perRequest) {
        delay = perRequest;
    }

    /** Calls {@code faultSupplier} for each request except logins. */
    public void injectFaults(Supplier<InjectedFault> faultSupplier) {
        faults = faultSupplier;
    }

    /** Counts the operations of a write, without decoding or storing them. */
    public void discardWrites(boolean discard) {
        batchHandler.discardWrites(discard);
    }

    /** Counts each cell put, and each cell or family deleted. */
    public long getDiscardedOperationCount() {
        return batchHandler.getDiscardedOperationCount();
    }

    /** Drops the open scan sessions, as a server does after an idle timeout. */
    public void expireScans() {
        readHandler.expireSessions();
    }

    public long getScannedCellCount() {
        return readHandler.getScannedCellCount();
    }

    /** Returns the number of requests, excluding logins. */
    public long getRequestCount() {
        return requests.sum();
    }

    public int getOpenConnectionCount() {
        return sockets.size();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    private void acceptConnections() {
        try {
            while (true) {
                Socket socket = listener.accept();
                sockets.add(socket);
                threads.execute(() -> serveConnection(socket));
            }
        } catch (IOException | RejectedExecutionException e) {
            threads.shutdownNow();
        }
    }

    private void serveConnection(Socket socket) {
        try (socket) {
            socket.setTcpNoDelay(true);
            DataInputStream in =
                    new DataInputStream(new BufferedInputStream(socket.getInputStream()));
            while (true) {
                Packet request = Packet.read(in);
                threads.execute(() -> handleRequest(request, socket));
            }
        } catch (IOException | RejectedExecutionException e) {
            sockets.remove(socket);
        }
    }

    private void handleRequest(Packet request, Socket socket) {
        InjectedFault fault = InjectedFault.NONE;
        if (request.getCode() != LOGIN) {
            requests.increment();
            fault = faults.get();
        }
        if (fault.kind() == InjectedFault.Kind.NO_RESPONSE) {
            return;
        }
        try {
            TimeUnit.NANOSECONDS.sleep(delay.toNanos());
            byte[] response = request.createResponse(createResponse(request, fault));
            synchronized (socket) {
                socket.getOutputStream().write(response);
            }
        } catch (IOException | InterruptedException e) {
            sockets.remove(socket);
        }
    }

    private WireWriter createResponse(Packet request, InjectedFault fault) {
        try {
            WireWriter body =
                    switch (fault.kind()) {
                        case REJECT -> throw fault.error().toException();
                        case REJECT_IN_BODY -> createErrorBody(request, fault.error());
                        default -> executeRequest(request);
                    };
            if (fault.kind() == InjectedFault.Kind.FAIL_AFTER_RUNNING) {
                throw fault.error().toException();
            }
            return new WireWriter().writeStruct(WireWriter.createStatus(0)).writeStruct(body);
        } catch (ObError.RequestException rejection) {
            return new WireWriter().writeStruct(WireWriter.createStatus(rejection.error.code));
        } catch (RuntimeException e) {
            System.getLogger(FakeObkvServer.class.getName())
                    .log(System.Logger.Level.ERROR, "Cannot serve a request.", e);
            return new WireWriter()
                    .writeStruct(WireWriter.createStatus(ObError.NOT_SUPPORTED.code));
        }
    }

    private WireWriter executeRequest(Packet request) {
        WireReader in = request.getBody();
        return switch (request.getCode()) {
            case LOGIN -> LoginHandler.handleLogin(in, version, password);
            case CLASSIC_BATCH -> batchHandler.handleClassicBatch(in);
            case LOG_STREAM_BATCH ->
                    batchHandler.handleLogStreamBatch(
                            checkSupported(version.hasLogStreamBatches(), in));
            case FAST_PUT -> batchHandler.handleFastPut(checkSupported(version.hasFastPuts(), in));
            case GET -> readHandler.handleGet(in);
            case SCAN -> readHandler.handleScan(in);
            case REGIONS ->
                    readHandler.handleRegions(checkSupported(version.hasRegionLocator(), in));
            default -> throw ObError.NOT_SUPPORTED.toException();
        };
    }

    private static WireWriter createErrorBody(Packet request, ObError error) {
        return switch (request.getCode()) {
            case CLASSIC_BATCH -> BatchRequestHandler.createClassicResponse(error.code);
            case LOG_STREAM_BATCH -> BatchRequestHandler.createLogStreamResponse(error.code);
            case FAST_PUT -> BatchRequestHandler.createFastPutResponse(error.code);
            default -> throw error.toException();
        };
    }

    private static WireReader checkSupported(boolean supported, WireReader request) {
        if (!supported) {
            throw ObError.NOT_SUPPORTED.toException();
        }
        return request;
    }

    private static Thread createDaemonThread(Runnable work) {
        Thread thread = new Thread(work, "fake-obkv-server");
        thread.setDaemon(true);
        return thread;
    }
}
