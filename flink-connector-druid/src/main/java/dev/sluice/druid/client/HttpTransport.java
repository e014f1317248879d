package dev.sluice.druid.client;

import dev.sluice.common.client.ConnectFailedException;
import dev.sluice.common.client.Endpoint;
import dev.sluice.common.client.RetriableException;
import dev.sluice.common.client.TlsConfig;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.channels.SocketChannel;
import java.security.cert.CertificateException;
import javax.net.ssl.SSLContext;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.HttpProcessors;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.impl.io.HttpRequestExecutor;
import org.apache.hc.core5.http.io.entity.EntityTemplate;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.http.protocol.HttpProcessor;
import org.apache.hc.core5.net.URIAuthority;
import org.jspecify.annotations.Nullable;

/**
 * Opens one connection per request. HttpCore on a socket channel reads trailers, is interruptible,
 * and has no debug log that would print credentials.
 */
final class HttpTransport {
    static final String JSON = "application/json";
    static final String SMILE = "application/x-jackson-smile";

    private static final int CONNECT_TIMEOUT_MILLIS = 5_000;

    /** Exceeds Druid's default query timeout, during which a selective scan may send nothing. */
    private static final int READ_TIMEOUT_MILLIS = 310_000;

    private static final Http1Config BUFFERS =
            Http1Config.custom().setBufferSize(1 << 16).setChunkSizeHint(1 << 16).build();
    private static final HttpProcessor HEADERS = HttpProcessors.client("Sluice");

    private final Credentials credentials;
    private final TlsConfig tls;
    private @Nullable SSLContext context;

    HttpTransport(Credentials credentials, TlsConfig tls) {
        this.credentials = credentials;
        this.tls = tls;
    }

    /** POSTs the body, or GETs without one, and returns once the headers have arrived. */
    HttpResponse sendRequest(URI url, @Nullable RequestBody body, String accept)
            throws IOException {
        boolean secure = url.getScheme().equals("https");
        // URI.getHost() is null for a name with an underscore, which containers often have.
        Endpoint server = Endpoint.parse(url.getRawAuthority(), secure ? 443 : 80);
        ClassicHttpRequest request = createRequest(url, server, body, accept);
        SSLContext tlsContext = secure ? getSslContext() : null;
        SocketChannel channel = SocketChannel.open();
        try {
            DefaultBHttpClientConnection connection = new DefaultBHttpClientConnection(BUFFERS);
            connection.bind(connect(channel.socket(), server, tlsContext));
            HttpRequestExecutor executor = new HttpRequestExecutor();
            HttpCoreContext exchange = HttpCoreContext.create();
            executor.preProcess(request, HEADERS, exchange);
            return new HttpResponse(url, executor.execute(request, connection, exchange), channel);
        } catch (IOException | HttpException e) {
            channel.close();
            IOException failure = classifyException(url, e);
            throw failure instanceof RetriableException
                    ? new ConnectFailedException(
                            "No response from Druid at " + formatServer(url) + ": " + e)
                    : failure;
        }
    }

    private static String formatServer(URI url) {
        return url.getScheme() + "://" + url.getRawAuthority();
    }

    /** Classifies {@code error} as retriable or non-retriable. */
    static IOException classifyException(URI url, Exception error) {
        String server = formatServer(url);
        if (Thread.currentThread().isInterrupted()) {
            return new InterruptedIOException("Interrupted while waiting for Druid at " + server);
        }
        if (error.getCause() instanceof CertificateException) {
            return new DruidRequestException(
                    DruidRequestException.NO_STATUS,
                    String.format(
                            "Cannot verify the certificate of Druid at %s: %s. The certificate must "
                                    + "name that host, and 'tls.truststore' must contain it or its issuer.",
                            server, error.getMessage()));
        }
        // Has no cause, since Flink's SQL client prints only the root cause.
        return new RetriableException("HTTP request to Druid at " + server + " failed: " + error);
    }

    private ClassicHttpRequest createRequest(
            URI url, Endpoint server, @Nullable RequestBody body, String accept)
            throws IOException {
        ClassicHttpRequest request =
                new BasicClassicHttpRequest(
                        body == null ? "GET" : "POST",
                        url.getScheme(),
                        new URIAuthority(server.getHost(), server.getPort()),
                        url.getRawPath()
                                + (url.getRawQuery() == null ? "" : "?" + url.getRawQuery()));
        request.setHeader(HttpHeaders.ACCEPT, accept);
        String authorization = credentials.getAuthorizationHeader();
        if (authorization != null) {
            request.setHeader(HttpHeaders.AUTHORIZATION, authorization);
        }
        if (body != null) {
            request.setEntity(
                    new EntityTemplate(-1, ContentType.create(JSON), null, body::writeTo));
        }
        return request;
    }

    private static Socket connect(Socket socket, Endpoint server, @Nullable SSLContext tlsContext)
            throws IOException {
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(READ_TIMEOUT_MILLIS);
        socket.connect(
                new InetSocketAddress(server.getHost(), server.getPort()), CONNECT_TIMEOUT_MILLIS);
        return tlsContext == null ? socket : TlsConfig.performHandshake(tlsContext, socket, server);
    }

    private synchronized SSLContext getSslContext() throws IOException {
        if (context == null) {
            context = tls.createContext();
        }
        return context;
    }
}
