package dev.sluice.druid.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.druid.client.model.TaskStatus;
import java.io.IOException;
import java.util.Optional;
import org.apache.flink.annotation.Internal;

/** Druid's task API. */
@Internal
public final class OverlordClient {
    private static final String API = "/druid/indexer/v1";

    private final ServiceClient service;

    OverlordClient(ServiceClient service) {
        this.service = service;
    }

    /** Fails unless an Overlord responds and accepts the credentials. */
    public void checkConnection() throws IOException {
        service.get(API + "/waitingTasks");
    }

    /** Returns false if the task id exists, as it does after a lost response. */
    public boolean submitTask(RequestBody task) throws IOException {
        HttpResponse response = service.sendWithRetries(API + "/task", task, 400);
        if (response.getStatus() != 400) {
            return true;
        }
        if (response.formatSummary().contains("entryAlreadyExists")) {
            return false;
        }
        throw service.toException(response);
    }

    /** Returns empty for an unknown task. */
    public Optional<TaskStatus> getTaskStatus(String taskId) throws IOException {
        return findTaskResource(taskId, "/status")
                .map(body -> body.path("status"))
                .map(status ->
                        new TaskStatus(
                                status.path("statusCode").asText(),
                                status.path("errorMsg").asText("")));
    }

    /**
     * Returns WAITING, PENDING or RUNNING, or empty for an inactive task. Listing tasks is cheap,
     * whereas {@link #getTaskStatus} makes the Overlord load the task with its inline rows.
     */
    public Optional<String> getRunnerState(String taskId, String datasource) throws IOException {
        for (JsonNode task :
                service.get(
                        API + "/tasks?max=0&datasource=" + UrlParser.encodeComponent(datasource))) {
            if (task.path("id").asText().equals(taskId)) {
                return Optional.of(task.path("runnerStatusCode").asText());
            }
        }
        return Optional.empty();
    }

    /** Returns the report of a completed ingestion task, if Druid has kept it. */
    public Optional<JsonNode> getTaskReport(String taskId) throws IOException {
        return findTaskResource(taskId, "/reports")
                .map(reports -> reports.at("/ingestionStatsAndErrors/payload"))
                .filter(JsonNode::isObject);
    }

    public JsonNode getTaskContext(String taskId) throws IOException {
        return service.get(getTaskPath(taskId)).at("/payload/context");
    }

    /** Returns once the task has lost its locks, without which it cannot publish. */
    public void shutDownTask(String taskId) throws IOException {
        service.sendWithRetries(getTaskPath(taskId) + "/shutdown", out -> {}, 404);
    }

    /**
     * Submits an action on behalf of {@code task}, through the API that Druid's tasks use.
     *
     * @throws DruidRequestException also if the task has ended
     */
    public JsonNode submitAction(JsonNode task, JsonNode action) throws IOException {
        ObjectNode request = JsonMappers.createObject();
        request.set("task", task);
        request.set("action", action);
        HttpResponse response =
                service.sendWithRetries(API + "/action", RequestBody.of(request), 500);
        if (response.getStatus() == 500) {
            throw new DruidRequestException(500, response.formatSummary());
        }
        return response.readJson().path("result");
    }

    /** Returns the version of the server at {@code url}. */
    public String getVersion() throws IOException {
        return service.get("/status").path("version").asText();
    }

    /** Returns the properties of the server at {@code url}. */
    public JsonNode getProperties() throws IOException {
        return service.get("/status/properties");
    }

    private Optional<JsonNode> findTaskResource(String taskId, String resource) throws IOException {
        HttpResponse response = service.sendWithRetries(getTaskPath(taskId) + resource, null, 404);
        return response.getStatus() == 404 ? Optional.empty() : Optional.of(response.readJson());
    }

    private static String getTaskPath(String taskId) {
        return API + "/task/" + UrlParser.encodeComponent(taskId);
    }
}
