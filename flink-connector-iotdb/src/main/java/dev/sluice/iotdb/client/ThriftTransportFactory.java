package dev.sluice.iotdb.client;

import dev.sluice.common.client.Endpoint;
import dev.sluice.common.client.TlsConfig;
import java.io.BufferedOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import org.apache.flink.annotation.Internal;
import org.apache.iotdb.rpc.TElasticFramedTransport;
import org.apache.iotdb.service.rpc.thrift.IClientRPCService;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TCompactProtocol;
import org.apache.thrift.transport.TIOStreamTransport;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;
import org.jspecify.annotations.Nullable;

/** Creates the TLS, framing and protocol layers of a Thrift client. */
@Internal
public final class ThriftTransportFactory implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final int MAX_CONNECT_MILLIS = 10_000;
    private static final int INTERRUPT_CHECK_MILLIS = 200;

    final Duration timeout;
    final int maxFrameBytes;
    private final @Nullable TlsConfig tls;
    private final boolean compact;
    private final int bufferBytes;

    public ThriftTransportFactory(
            @Nullable TlsConfig tls,
            Duration timeout,
            boolean compact,
            int bufferBytes,
            int maxFrameBytes) {
        this.tls = tls;
        this.timeout = timeout;
        this.compact = compact;
        this.bufferBytes = bufferBytes;
        this.maxFrameBytes = maxFrameBytes;
    }

    IClientRPCService.Client connect(Socket plain, Endpoint node)
            throws IOException, TTransportException {
        int connectMillis = (int) Math.min(timeout.toMillis(), MAX_CONNECT_MILLIS);
        plain.setTcpNoDelay(true);
        plain.setKeepAlive(true);
        plain.connect(new InetSocketAddress(node.getHost(), node.getPort()), connectMillis);
        plain.setSoTimeout(connectMillis);
        Socket socket =
                tls == null ? plain : TlsConfig.performHandshake(tls.createContext(), plain, node);
        socket.setSoTimeout(INTERRUPT_CHECK_MILLIS);
        TTransport streams =
                new TIOStreamTransport(
                        new InterruptibleInputStream(socket.getInputStream()),
                        new BufferedOutputStream(socket.getOutputStream()));
        TTransport frames = new TElasticFramedTransport(streams, bufferBytes, maxFrameBytes, true);
        return new IClientRPCService.Client(
                compact ? new TCompactProtocol(frames) : new TBinaryProtocol(frames));
    }

    /** A socket read ignores interrupts, so this stream checks for one at each read timeout. */
    private static final class InterruptibleInputStream extends FilterInputStream {

        InterruptibleInputStream(InputStream socket) {
            super(socket);
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            while (true) {
                try {
                    return in.read(buffer, offset, length);
                } catch (SocketTimeoutException e) {
                    if (Thread.currentThread().isInterrupted()) {
                        throw e;
                    }
                }
            }
        }
    }
}
