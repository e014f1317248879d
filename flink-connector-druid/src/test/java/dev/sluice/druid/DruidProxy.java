package dev.sluice.druid;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.sluice.servers.PortAllocator;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import org.apache.flink.util.function.FunctionWithException;

/** A loopback HTTP proxy in front of Druid, which injects faults into matching requests. */
public final class DruidProxy implements AutoCloseable {
    /** Closes the connection without a response. */
    public static final Reply CONNECTION_CLOSED = new Reply(0, "");

    /** A request, which a rule may pass on to Druid. */
    public record Request(
            String line,
            String authorization,
            byte[] body,
            FunctionWithException<byte[], Reply, Exception> druid) {
        public Reply forward() throws Exception {
            return druid.apply(body);
        }

        public Reply forward(String otherBody) throws Exception {
            return druid.apply(otherBody.getBytes(UTF_8));
        }

        public String getText() {
            return new String(body, UTF_8);
        }
    }

    /** The content of a redirect is its location. */
    public record Reply(int status, byte[] content) {
        public Reply(int status, String content) {
            this(status, content.getBytes(UTF_8));
        }

        public String getText() {
            return new String(content, UTF_8);
        }
    }

    /** Handles a request instead of Druid. */
    public interface Rule {
        Reply handleRequest(Request request) throws Exception;
    }

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Map<String, Rule> rules = new ConcurrentHashMap<>();
    private final List<Request> requests = new CopyOnWriteArrayList<>();
    private final HttpServer server;

    public DruidProxy() throws IOException {
        this(HttpServer.create());
    }

    private DruidProxy(HttpServer server) throws IOException {
        this.server = server;
        server.bind(new InetSocketAddress(PortAllocator.LOOPBACK, 0), 0);
        server.setExecutor(threads);
        server.createContext("/", this::handleExchange);
        server.start();
    }

    public static DruidProxy createEncrypted(SSLContext context) throws IOException {
        HttpsServer server = HttpsServer.create();
        server.setHttpsConfigurator(new HttpsConfigurator(context));
        return new DruidProxy(server);
    }

    public String getAddress() {
        return PortAllocator.LOOPBACK + ":" + server.getAddress().getPort();
    }

    /** The pattern is searched for in the method, the path and the body. */
    public DruidProxy addRule(String pattern, Rule rule) {
        rules.put(pattern, rule);
        return this;
    }

    public DruidProxy addOneTimeRule(String pattern, Rule rule) {
        return addRule(
                pattern,
                request ->
                        rules.remove(pattern) == null
                                ? request.forward()
                                : rule.handleRequest(request));
    }

    /** Returns whether every one-time rule has matched a request. */
    public boolean allRulesTriggered() {
        return rules.isEmpty();
    }

    public List<Request> getRequests() {
        return requests;
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void handleExchange(HttpExchange exchange) throws IOException {
        byte[] body = exchange.getRequestBody().readAllBytes();
        Request request =
                new Request(
                        exchange.getRequestMethod() + " " + exchange.getRequestURI(),
                        exchange.getRequestHeaders().getFirst("Authorization"),
                        body,
                        content -> forward(exchange, content));
        requests.add(request);
        Rule rule =
                rules.entrySet().stream()
                        .filter(entry ->
                                Pattern.compile(entry.getKey())
                                        .matcher(request.line() + " " + request.getText())
                                        .find())
                        .map(Map.Entry::getValue)
                        .findAny()
                        .orElse(Request::forward);
        Reply reply;
        try {
            reply = rule.handleRequest(request);
        } catch (Exception e) {
            throw new IOException(e);
        }
        if (reply == CONNECTION_CLOSED) {
            throw new IOException("Makes the HTTP server close the connection.");
        }
        if (reply.status() == 307) {
            exchange.getResponseHeaders()
                    .add("Location", reply.getText() + exchange.getRequestURI());
        }
        exchange.sendResponseHeaders(reply.status(), 0);
        try (exchange) {
            exchange.getResponseBody().write(reply.content());
        }
    }

    private Reply forward(HttpExchange exchange, byte[] body) throws Exception {
        HttpResponse<byte[]> response =
                http.send(
                        HttpRequest.newBuilder(
                                        URI.create(
                                                "http://"
                                                        + TestDruid.URL
                                                        + exchange.getRequestURI()))
                                .header("Content-Type", "application/json")
                                .header("Accept", exchange.getRequestHeaders().getFirst("Accept"))
                                .method(
                                        exchange.getRequestMethod(),
                                        HttpRequest.BodyPublishers.ofByteArray(body))
                                .build(),
                        HttpResponse.BodyHandlers.ofByteArray());
        return new Reply(response.statusCode(), response.body());
    }
}
