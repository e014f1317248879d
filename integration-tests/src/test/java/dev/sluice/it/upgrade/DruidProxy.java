package dev.sluice.it.upgrade;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sluice.servers.PortAllocator;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Presents Druid as an account sees it that may not read the server's properties. A sink then
 * accepts a fixed {@code sink.deep-storage-path}, although the local Druid's is a random directory.
 * Historicals load a local segment from any path.
 */
final class DruidProxy implements AutoCloseable {
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor();
    private final HttpServer server;
    private final String routerAddress;

    DruidProxy(String routerAddress) throws IOException {
        this.routerAddress = routerAddress;
        server = HttpServer.create(new InetSocketAddress(PortAllocator.LOOPBACK, 0), 0);
        server.createContext("/", this::forwardRequest);
        server.setExecutor(executor);
        server.start();
    }

    String getAddress() {
        return PortAllocator.LOOPBACK + ":" + server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
        executor.shutdownNow();
        client.shutdownNow();
    }

    private void forwardRequest(HttpExchange exchange) throws IOException {
        try (exchange) {
            if (exchange.getRequestURI().getPath().endsWith("/status/properties")) {
                exchange.sendResponseHeaders(403, -1);
                return;
            }
            HttpRequest.Builder request =
                    HttpRequest.newBuilder(
                                    URI.create(
                                            "http://" + routerAddress + exchange.getRequestURI()))
                            .method(
                                    exchange.getRequestMethod(),
                                    HttpRequest.BodyPublishers.ofByteArray(
                                            exchange.getRequestBody().readAllBytes()));
            for (String header : List.of("Content-Type", "Accept", "Accept-Encoding")) {
                exchange.getRequestHeaders()
                        .getOrDefault(header, List.of())
                        .forEach(value -> request.header(header, value));
            }
            HttpResponse<byte[]> response =
                    client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray())
                            .join();
            exchange.getResponseHeaders().putAll(response.headers().map());
            exchange.getResponseHeaders().remove("Transfer-Encoding");
            int length = response.body().length;
            exchange.sendResponseHeaders(response.statusCode(), length == 0 ? -1 : length);
            exchange.getResponseBody().write(response.body());
        }
    }
}
