package dev.sluice.servers.flink;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.servers.Polling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A session of a cluster's SQL gateway. It starts no JVM, and sessions may run concurrently. Each
 * string is one statement or one {@code EXECUTE STATEMENT SET}; a failure is thrown as {@link
 * SqlStatementException}.
 *
 * <pre>{@code
 * try (SqlSession session = flink.openSqlSession(Map.of("execution.runtime-mode", "batch"))) {
 *     session.execute("CREATE TABLE t (id INT, name STRING) WITH (...)");
 *     flink.rest().awaitSuccess(session.submitJob("INSERT INTO t VALUES (1, 'a')"));
 *     session.queryRows("SELECT * FROM t"); // ["1, a"]
 * }
 * }</pre>
 */
public final class SqlSession implements AutoCloseable {
    private final JsonHttpClient gateway;
    private final String sessionPath;

    SqlSession(JsonHttpClient gateway, Map<String, String> settings) {
        this.gateway = gateway;
        JsonNode response =
                checkResponse(
                        gateway.sendRequest(
                                "POST", "/v2/sessions", Map.of("properties", settings)));
        this.sessionPath = "/v2/sessions/" + response.path("sessionHandle").asText();
    }

    /** Runs statements in order. An INSERT waits for its job only with {@code table.dml-sync}. */
    public void execute(String... statements) {
        for (String statement : statements) {
            queryRows(statement);
        }
    }

    /** Runs an INSERT, a statement set or {@code EXECUTE PLAN}, and returns the job's id. */
    public String submitJob(String statement) {
        List<String> rows = queryRows(statement);
        if (rows.size() != 1 || !rows.getFirst().matches("\\p{XDigit}{32}")) {
            throw new IllegalStateException("The statement returned no job id, but " + rows);
        }
        return rows.getFirst();
    }

    /**
     * Returns the final rows of a bounded result, with retractions applied. A row is its fields
     * joined by {@code ", "}, and a NULL field is {@code null}.
     */
    public List<String> queryRows(String statement) {
        String operationPath =
                sessionPath
                        + "/operations/"
                        + sendRequest(
                                        "POST",
                                        sessionPath + "/statements",
                                        Map.of("statement", statement))
                                .path("operationHandle")
                                .asText();
        try {
            return fetchRows(operationPath);
        } finally {
            gateway.sendRequest("DELETE", operationPath + "/close", Map.of());
        }
    }

    /** Closes the session. Its INSERT jobs keep running. */
    @Override
    public void close() {
        sendRequest("DELETE", sessionPath, Map.of());
    }

    private List<String> fetchRows(String operationPath) {
        List<String> rows = new ArrayList<>();
        String[] nextUri = {operationPath + "/result/0"};
        Polling.await("the result of " + operationPath, JsonHttpClient.TIMEOUT)
                .until(() -> {
                    while (true) {
                        JsonNode page = sendRequest("GET", nextUri[0], Map.of());
                        JsonNode changes = page.path("results").path("data");
                        changes.forEach(change -> applyChange(change, rows));
                        if (!page.hasNonNull("nextResultUri")) {
                            return true;
                        }
                        nextUri[0] = page.path("nextResultUri").asText();
                        if (changes.isEmpty()) {
                            return false;
                        }
                    }
                });
        return rows;
    }

    private static void applyChange(JsonNode change, List<String> rows) {
        String row =
                change.path("fields")
                        .valueStream()
                        .map(field -> field.isValueNode() ? field.asText() : field.toString())
                        .collect(Collectors.joining(", "));
        switch (change.path("kind").asText()) {
            case "INSERT", "UPDATE_AFTER" -> rows.add(row);
            default -> rows.remove(row);
        }
    }

    private JsonNode sendRequest(String method, String path, Map<String, ?> body) {
        return checkResponse(gateway.sendRequest(method, path, body));
    }

    private static JsonNode checkResponse(JsonNode response) {
        if (response.has("errors")) {
            throw new SqlStatementException(
                    response.path("errors")
                            .valueStream()
                            .map(JsonNode::asText)
                            .collect(Collectors.joining("\n")));
        }
        return response;
    }
}
