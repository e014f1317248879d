package dev.sluice.servers;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.awaitility.core.ConditionTimeoutException;

/** A loopback TCP proxy that injects disconnects, latency, stalls and outages. */
public final class FaultProxy implements AutoCloseable {
    private final ServerSocket listener;
    private final int targetPort;
    private final ExecutorService executor =
            Executors.newCachedThreadPool(FaultProxy::createDaemonThread);
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final AtomicLong requestBytes = new AtomicLong();
    private final AtomicLong requestBytesUntilDisconnect = new AtomicLong(Long.MAX_VALUE);
    private final AtomicLong responseBytesUntilDisconnect = new AtomicLong(Long.MAX_VALUE);
    private final AtomicInteger disconnectCount = new AtomicInteger();
    private volatile boolean suspended;
    private volatile boolean rejecting;
    private volatile Duration latency = Duration.ZERO;

    public FaultProxy(int targetPort) throws IOException {
        this.targetPort = targetPort;
        this.listener = new ServerSocket(0, 0, InetAddress.getByName(PortAllocator.LOOPBACK));
        executor.execute(this::acceptConnections);
    }

    public int getPort() {
        return listener.getLocalPort();
    }

    public String getAddress() {
        return PortAllocator.LOOPBACK + ":" + getPort();
    }

    /** Returns the number of bytes that clients have sent. */
    public long getRequestBytes() {
        return requestBytes.get();
    }

    /** Returns the number of disconnects that a byte limit has triggered. */
    public int getDisconnectCount() {
        return disconnectCount.get();
    }

    /** Closes one connection during a request, after clients send {@code bytes} more bytes. */
    public void disconnectAfterRequestBytes(long bytes) {
        requestBytesUntilDisconnect.set(bytes);
    }

    /** Closes one connection during a response, after the server sends {@code bytes} more bytes. */
    public void disconnectAfterResponseBytes(long bytes) {
        responseBytesUntilDisconnect.set(bytes);
    }

    /** Delays the bytes of each direction by at least {@code latency}. */
    public void setLatency(Duration latency) {
        this.latency = latency;
    }

    /** Stops forwarding until {@link #recover}, and keeps connections open. */
    public void suspendForwarding() {
        suspended = true;
    }

    /** Closes all open connections, and each new one until {@link #recover}. */
    public void rejectConnections() {
        rejecting = true;
        sockets.forEach(this::closeSocket);
    }

    public void recover() {
        suspended = false;
        rejecting = false;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        rejectConnections();
        executor.shutdownNow();
    }

    private void acceptConnections() {
        while (!listener.isClosed()) {
            Socket server = new Socket();
            Socket client = server;
            try {
                client = listener.accept();
                sockets.addAll(List.of(client, server));
                if (rejecting) {
                    throw new ConnectException("The proxy is down.");
                }
                server.connect(new InetSocketAddress(PortAllocator.LOOPBACK, targetPort));
                Socket accepted = client;
                executor.execute(() ->
                        forwardBytes(accepted, server, requestBytesUntilDisconnect, requestBytes));
                executor.execute(() ->
                        forwardBytes(
                                server, accepted, responseBytesUntilDisconnect, new AtomicLong()));
            } catch (IOException | RejectedExecutionException e) {
                closeSocket(client);
                closeSocket(server);
            }
        }
    }

    private void forwardBytes(
            Socket from, Socket to, AtomicLong bytesUntilDisconnect, AtomicLong totalBytes) {
        byte[] buffer = new byte[16 * 1024];
        try {
            to.setTcpNoDelay(true);
            for (int readCount; (readCount = from.getInputStream().read(buffer)) >= 0; ) {
                totalBytes.addAndGet(readCount);
                if (suspended) {
                    Polling.await("the proxy to recover", Duration.ofHours(1))
                            .until(() -> !suspended || rejecting);
                }
                if (bytesUntilDisconnect.addAndGet(-readCount) < 0
                        && bytesUntilDisconnect.getAndSet(Long.MAX_VALUE) < 0) {
                    disconnectCount.incrementAndGet();
                    return;
                }
                Thread.sleep(latency);
                to.getOutputStream().write(buffer, 0, readCount);
            }
        } catch (IOException | ConditionTimeoutException | InterruptedException e) {
            // One side disconnected or the proxy is closing; propagate that to the other side.
            closeSocket(to);
        } finally {
            closeSocket(from);
            closeSocket(to);
        }
    }

    private void closeSocket(Socket socket) {
        sockets.remove(socket);
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Thread createDaemonThread(Runnable task) {
        Thread thread = new Thread(task, "fault-proxy");
        thread.setDaemon(true);
        return thread;
    }
}
