package dev.sluice.servers.flink;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.servers.Polling;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;

/** The calls to a JobManager's REST API that tests and benchmarks need. */
public final class FlinkRestClient {
    private static final Duration TIMEOUT = JsonHttpClient.TIMEOUT;
    private static final Set<String> TERMINAL_STATES = Set.of("FINISHED", "FAILED", "CANCELED");

    private final JsonHttpClient client;

    FlinkRestClient(int port) {
        this.client = new JsonHttpClient(port);
    }

    public JsonNode get(String path) {
        return client.sendRequest("GET", path, Map.of());
    }

    public String getJobState(String jobId) {
        return get("/jobs/" + jobId).path("state").asText();
    }

    /** The stack traces of the job's failures so far. */
    public String getFailures(String jobId) {
        return String.join(
                "\n", get("/jobs/" + jobId + "/exceptions").findValuesAsText("stacktrace"));
    }

    public int getCompletedCheckpointCount(String jobId) {
        return get("/jobs/" + jobId + "/checkpoints").path("counts").path("completed").asInt();
    }

    /** Waits for {@code checkpointCount} more checkpoints; fails if the job terminates first. */
    public void awaitCheckpoints(String jobId, int checkpointCount) {
        int expectedCount = getCompletedCheckpointCount(jobId) + checkpointCount;
        Polling.await(checkpointCount + " checkpoints of job " + jobId, TIMEOUT)
                .until(() -> {
                    checkNotTerminated(jobId);
                    return getCompletedCheckpointCount(jobId) >= expectedCount;
                });
    }

    /** Waits for the job to reach a terminal state, and returns that state. */
    public String awaitTermination(String jobId, Duration timeout) {
        Polling.await("the termination of job " + jobId, timeout)
                .until(() -> TERMINAL_STATES.contains(getJobState(jobId)));
        return getJobState(jobId);
    }

    public void awaitSuccess(String jobId) {
        awaitSuccess(jobId, TIMEOUT);
    }

    public void awaitSuccess(String jobId, Duration timeout) {
        if (!awaitTermination(jobId, timeout).equals("FINISHED")) {
            throw new IllegalStateException(
                    "The job is " + getJobState(jobId) + ".\n" + getFailures(jobId));
        }
    }

    public void cancel(String jobId) {
        client.sendRequest("PATCH", "/jobs/" + jobId + "?mode=cancel", Map.of());
        awaitTermination(jobId, TIMEOUT);
    }

    /** Returns the savepoint's location. */
    public String stopWithSavepoint(String jobId, Path directory) {
        String location =
                awaitSavepoint(
                        jobId, "stop", Map.of("targetDirectory", directory.toUri().toString()));
        awaitSuccess(jobId);
        return location;
    }

    /** Takes a savepoint of a job that keeps running, and returns its location. */
    public String takeSavepoint(String jobId, Path directory) {
        return awaitSavepoint(
                jobId, "savepoints", Map.of("target-directory", directory.toUri().toString()));
    }

    /** Waits until every task of the job runs or has finished; fails if it terminates first. */
    public void awaitRunning(String jobId) {
        Polling.await("the tasks of job " + jobId, TIMEOUT)
                .until(() -> {
                    checkNotTerminated(jobId);
                    JsonNode vertices = get("/jobs/" + jobId).path("vertices");
                    return !vertices.isEmpty()
                            && vertices.valueStream().allMatch(FlinkRestClient::hasStartedAllTasks);
                });
    }

    private static boolean hasStartedAllTasks(JsonNode vertex) {
        JsonNode tasks = vertex.path("tasks");
        return tasks.path("RUNNING").asInt() + tasks.path("FINISHED").asInt()
                == vertex.path("parallelism").asInt();
    }

    private void checkNotTerminated(String jobId) {
        if (TERMINAL_STATES.contains(getJobState(jobId))) {
            throw new IllegalStateException(
                    "The job is " + getJobState(jobId) + ".\n" + getFailures(jobId));
        }
    }

    private String awaitSavepoint(String jobId, String action, Map<String, String> request) {
        JsonNode trigger = client.sendRequest("POST", "/jobs/" + jobId + "/" + action, request);
        if (!trigger.has("request-id")) {
            throw new IllegalStateException("No savepoint was triggered: " + trigger);
        }
        String status = "/jobs/" + jobId + "/savepoints/" + trigger.path("request-id").asText();
        Polling.await("a savepoint", TIMEOUT)
                .until(() -> !get(status).path("status").path("id").asText().equals("IN_PROGRESS"));
        JsonNode operation = get(status).path("operation");
        if (!operation.has("location")) {
            throw new IllegalStateException("No savepoint was taken: " + operation);
        }
        return operation.path("location").asText();
    }
}
