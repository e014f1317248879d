package dev.sluice.servers.flink;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.servers.PortAllocator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;

/** Exchanges JSON with one of Flink's REST endpoints on loopback. */
final class JsonHttpClient {
    static final Duration TIMEOUT = Duration.ofMinutes(4);

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final ObjectMapper json = new ObjectMapper();
    private final String baseUrl;

    JsonHttpClient(int port) {
        this.baseUrl = "http://" + PortAllocator.LOOPBACK + ":" + port;
    }

    /** Returns the response body for any status code; Flink reports failures in "errors". */
    JsonNode sendRequest(String method, String path, Map<String, ?> body) {
        try {
            HttpRequest request =
                    HttpRequest.newBuilder(URI.create(baseUrl + path))
                            .timeout(TIMEOUT)
                            .method(
                                    method,
                                    HttpRequest.BodyPublishers.ofString(
                                            body.isEmpty() ? "" : json.writeValueAsString(body)))
                            .build();
            return json.readTree(
                    http.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join().body());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
