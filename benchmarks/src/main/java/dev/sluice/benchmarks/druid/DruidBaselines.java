package dev.sluice.benchmarks.druid;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.servers.Polling;
import dev.sluice.servers.druid.DruidTestClient;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** The baseline implementations. Neither runs on Flink. */
final class DruidBaselines {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int ROWS_PER_TASK = 10_000;

    /** SeaTunnel's task, except that it appends, so that no batch replaces another. */
    private static final String TASK =
            """
            {"type": "index_parallel", "context": {"useConcurrentLocks": true}, "spec": {
              "dataSchema": {"dataSource": "%s", "timestampSpec": {"column": "ts", "format": "auto"},
                "granularitySpec": {"segmentGranularity": "hour", "queryGranularity": "minute", "rollup": false},
                "dimensionsSpec": {"dimensions": [{"type": "long", "name": "id"}, "usr", "country", "page",
                  {"type": "long", "name": "status"}, {"type": "long", "name": "volume"},
                  {"type": "double", "name": "price"}, {"type": "float", "name": "ratio"}, "flag"]}},
              "ioConfig": {"type": "index_parallel", "appendToExisting": true,
                "inputFormat": {"type": "csv", "columns":
                  ["ts", "id", "usr", "country", "page", "status", "volume", "price", "ratio", "flag"]},
                "inputSource": {"type": "inline", "data": %s}}}}
            """;

    private DruidBaselines() {}

    /** Submits without waiting, as SeaTunnel does, and returns when queries see every row. */
    static void writeAsSeaTunnel(DruidTestClient druid, String datasource, PageViews views) {
        List<String> tasks = new ArrayList<>();
        for (long first = 0; first < views.rowCount(); first += ROWS_PER_TASK) {
            String csv =
                    LongStream.range(first, Math.min(first + ROWS_PER_TASK, views.rowCount()))
                            .mapToObj(views::formatCsvLine)
                            .collect(Collectors.joining());
            tasks.add(
                    druid.submitTask(
                            TASK.formatted(datasource, JSON.getNodeFactory().textNode(csv))));
        }
        tasks.forEach(druid::awaitTaskSuccess);
        Polling.await("the rows", Duration.ofMinutes(5))
                .until(() -> druid.countRows(datasource) == views.rowCount());
    }

    /** Streams and parses all rows from the Broker's SQL endpoint, and returns their number. */
    static long readBySql(String broker, String datasource)
            throws IOException, InterruptedException {
        String query =
                JSON.createObjectNode()
                        .put("query", "SELECT * FROM " + datasource)
                        .put("resultFormat", "arrayLines")
                        .toString();
        HttpRequest request =
                HttpRequest.newBuilder(URI.create("http://" + broker + "/druid/v2/sql"))
                        .header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofString(query))
                        .build();
        HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        long rowCount = 0;
        try (JsonParser lines =
                JSON.createParser(
                        http.send(request, HttpResponse.BodyHandlers.ofInputStream()).body())) {
            while (lines.nextToken() == JsonToken.START_ARRAY) {
                rowCount += lines.readValueAs(Object[].class).length > 0 ? 1 : 0;
            }
        }
        return rowCount;
    }
}
