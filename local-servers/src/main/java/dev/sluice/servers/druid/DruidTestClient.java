package dev.sluice.servers.druid;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.servers.Polling;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;

/** A Druid client for test setup and assertions, independent of the connector. */
public final class DruidTestClient {
    private static final Duration TIMEOUT = Duration.ofMinutes(4);
    private static final ObjectMapper JSON = new ObjectMapper();

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final String masterUrl;
    private final String queryUrl;

    /** {@code master} is the Coordinator's and Overlord's address; both are {@code host:port}. */
    public DruidTestClient(String master, String broker) {
        this.masterUrl = "http://" + master;
        this.queryUrl = "http://" + broker;
    }

    public JsonNode get(String path) {
        return sendRequest(path, "GET", "");
    }

    public JsonNode post(String path, Object json) {
        return sendRequest(path, "POST", json.toString());
    }

    public JsonNode delete(String path) {
        return sendRequest(path, "DELETE", "");
    }

    /** Returns the rows as arrays. Retries until the Broker has loaded the query's schema. */
    public JsonNode querySql(String query) {
        String request =
                JSON.createObjectNode().put("query", query).put("resultFormat", "array").toString();
        AtomicReference<JsonNode> rows = new AtomicReference<>(JSON.nullNode());
        Polling.await("the Broker to load the schema for " + query, TIMEOUT)
                .until(() -> {
                    try {
                        rows.set(post("/druid/v2/sql", request));
                        return true;
                    } catch (IllegalStateException e) {
                        if (String.valueOf(e.getMessage()).contains("not found")) {
                            return false;
                        }
                        throw e;
                    }
                });
        return requireNonNull(rows.get());
    }

    /** Returns the number of rows that are currently queryable. */
    public long countRows(String datasource) {
        return queryNative(datasource, "timeseries", "'aggregations':[{'type':'count','name':'n'}]")
                .at("/0/result/n")
                .asLong();
    }

    /** Runs a native query over all intervals. {@code fields} is JSON with single quotes. */
    public JsonNode queryNative(String datasource, String type, String fields) {
        return post(
                "/druid/v2",
                String.format(
                        "{\"queryType\":\"%s\",\"dataSource\":%s,\"intervals\":[\"0001/9999\"],\"granularity\":\"all\",%s}",
                        type,
                        JSON.getNodeFactory().textNode(datasource),
                        fields.replace('\'', '"')));
    }

    /** Returns the published segments that are marked as used. */
    public JsonNode getSegments(String datasource) {
        return post(
                "/druid/coordinator/v1/metadata/datasources/" + datasource + "/segments?full",
                "[\"0001/9999\"]");
    }

    public JsonNode getTasks(String datasource) {
        return get("/druid/indexer/v1/tasks?datasource=" + datasource);
    }

    /** Returns the task's id. */
    public String submitTask(Object task) {
        return post("/druid/indexer/v1/task", task).path("task").asText();
    }

    /** Submits a compaction that permits concurrent appends, and returns the task's id. */
    public String submitCompaction(String datasource, String interval, String segmentGranularity) {
        return submitTask(
                """
                {"type": "compact", "dataSource": "%s", "context": {"useConcurrentLocks": true},
                 "ioConfig": {"type": "compact", "inputSpec": {"type": "interval", "interval": "%s"}},
                 "granularitySpec": {"segmentGranularity": "%s"}}
                """
                        .formatted(datasource, interval, segmentGranularity));
    }

    public void awaitTaskSuccess(String task) {
        String path = "/druid/indexer/v1/task/" + URLEncoder.encode(task, UTF_8) + "/status";
        Polling.await("task " + task, TIMEOUT)
                .until(() -> !get(path).at("/status/statusCode").asText().equals("RUNNING"));
        if (!get(path).at("/status/statusCode").asText().equals("SUCCESS")) {
            throw new IllegalStateException("The task failed: " + get(path));
        }
    }

    private JsonNode sendRequest(String path, String method, String body) {
        HttpRequest request =
                HttpRequest.newBuilder(
                                URI.create(
                                        (path.startsWith("/druid/v2") ? queryUrl : masterUrl)
                                                + path))
                        .timeout(TIMEOUT)
                        .header("Content-Type", "application/json")
                        .method(method, HttpRequest.BodyPublishers.ofString(body))
                        .build();
        HttpResponse<String> response =
                http.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
        if (response.statusCode() / 100 != 2) {
            throw new IllegalStateException(
                    response.statusCode() + " from " + path + ": " + response.body());
        }
        try {
            return JSON.readTree(response.body());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
