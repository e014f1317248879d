package dev.sluice.druid.sink.committer;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.common.client.RetriableException;
import dev.sluice.common.client.RetryPolicy;
import dev.sluice.druid.client.DruidClient;
import dev.sluice.druid.client.DruidRequestException;
import dev.sluice.druid.client.JsonMappers;
import dev.sluice.druid.client.RequestBody;
import dev.sluice.druid.client.model.Granularity;
import dev.sluice.druid.client.model.Interval;
import dev.sluice.druid.sink.committable.DruidCommittable;
import dev.sluice.druid.sink.committable.DruidWriteResult;
import dev.sluice.druid.sink.storage.DeepStorageLayout;
import dev.sluice.druid.sink.storage.StorageLocations;
import dev.sluice.druid.sink.task.TaskContext;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.annotation.Internal;

/**
 * Allocates segment ids and appends the segments in one transaction, as Druid's tasks do. Only a
 * task may do that, so each attempt submits a no-op task that owns the locks. This lock task needs
 * no slot, and its attempt cannot publish after it has ended.
 */
@Internal
public final class SegmentAppendCommitStrategy implements CommitStrategy {
    /**
     * The run time of a lock task is short, because it occupies its slot on an Indexer until the
     * end. It quadruples with each failed attempt.
     */
    private static final long BASE_MILLIS = 1_500;

    private static final long MILLIS_PER_SEGMENT = 100;

    private final DruidClient druid;
    private final RetryPolicy retryPolicy;
    private final Map<String, String> context;

    SegmentAppendCommitStrategy(
            DruidClient druid, RetryPolicy retryPolicy, Map<String, String> context) {
        this.druid = druid;
        this.retryPolicy = retryPolicy;
        this.context = context;
    }

    public static ObjectNode createLockTask(
            String taskId, String datasource, Map<String, String> context) {
        return JsonMappers.createTyped("noop")
                .put("id", taskId)
                .put("dataSource", datasource)
                .set("context", TaskContext.toJson(context));
    }

    @Override
    public Optional<String> startAttempt(
            DruidCommittable committable, String taskId, int failureCount) throws IOException {
        for (DruidWriteResult result : committable.getResults()) {
            DeepStorageLayout.moveSegment(result);
        }
        long runTimeMillis =
                (BASE_MILLIS + MILLIS_PER_SEGMENT * committable.getResults().size())
                        << (2 * failureCount);
        ObjectNode lockTask =
                createLockTask(taskId, committable.getDatasource(), context)
                        .put("runTime", runTimeMillis);
        if (!druid.getOverlord().submitTask(RequestBody.of(lockTask))) {
            return resumeAttempt(committable, taskId);
        }
        Optional<String> failure;
        try {
            failure = appendSegments(committable, lockTask);
        } catch (DruidRequestException e) {
            return Optional.ofNullable(e.getMessage());
        }
        druid.getOverlord().shutDownTask(taskId);
        return failure;
    }

    /** The attempt's original committer may still be running, so it is never resumed. */
    @Override
    public Optional<String> resumeAttempt(DruidCommittable committable, String taskId) {
        return Optional.of("Another run of the job may be using the task.");
    }

    @Override
    public void abortCommit(DruidCommittable committable) throws IOException {
        for (int attempt = 0;
                druid.getOverlord().getTaskStatus(committable.getTaskId(attempt)).isPresent();
                attempt++) {
            druid.getOverlord().shutDownTask(committable.getTaskId(attempt));
        }
        if (!new CommitMarker(committable).isPublished(druid.getCoordinator())) {
            for (DruidWriteResult result : committable.getResults()) {
                DeepStorageLayout.deleteSegment(result);
            }
        }
    }

    private Optional<String> appendSegments(DruidCommittable committable, ObjectNode lockTask)
            throws IOException {
        ObjectNode action = JsonMappers.createTyped("segmentTransactionalAppend");
        ArrayNode segments = action.putArray("segments");
        String dimensions =
                String.join(
                        ",",
                        JsonMappers.MAPPER
                                .readTree(committable.getSchema())
                                .path("dimensionsSpec")
                                .findValuesAsText("name"));
        for (DruidWriteResult result : committable.getResults()) {
            // One iteration, unless Druid's segments have become finer since the file was written.
            // Then each interval gets a copy, of which queries see only the rows inside it.
            Interval span = result.getIntervals().get(0);
            int copy = 0;
            for (long time = span.getStart(); time < span.getEnd(); copy++) {
                JsonNode id = allocateSegment(lockTask, result, time);
                if (!id.isObject()) {
                    return Optional.of("The task ended before its segments were allocated.");
                }
                ObjectNode segment =
                        ((ObjectNode) id).put("dimensions", dimensions).put("metrics", "");
                segment.put("binaryVersion", 9).put("size", result.getSizeInBytes());
                segment.set(
                        "loadSpec",
                        StorageLocations.toLoadSpec(
                                        DeepStorageLayout.copySegment(result, copy).toUri())
                                .put(CommitMarker.LOAD_SPEC_KEY, committable.getId()));
                segments.add(segment);
                time = Interval.parse(id.path("interval").asText()).getEnd();
            }
        }
        JsonNode response = druid.getOverlord().submitAction(lockTask, action);
        if (!response.path("success").asBoolean()) {
            return Optional.of(response.path("errorMsg").asText());
        }
        // Druid skips existing ids, as after a lost response.
        int added = response.path("segments").size();
        return added >= segments.size()
                ? Optional.empty()
                : Optional.of("Druid added " + added + " of " + segments.size() + " segments.");
    }

    /**
     * Druid returns null while another task has a conflicting lock, which is retried, and once
     * {@code lockTask} has ended, which is returned.
     */
    private JsonNode allocateSegment(ObjectNode lockTask, DruidWriteResult result, long time)
            throws IOException {
        ObjectNode action =
                JsonMappers.createTyped("segmentAllocate")
                        .put("dataSource", result.getDatasource())
                        .put("timestamp", Interval.format(time))
                        .put("queryGranularity", Granularity.NONE.name())
                        .put("preferredSegmentGranularity", result.getGranularity().name())
                        .put("sequenceName", lockTask.path("id").asText() + "_" + result.getId())
                        .put("skipSegmentLineageCheck", true)
                        .put("lockGranularity", "TIME_CHUNK")
                        .put("taskLockType", "APPEND");
        return retryPolicy.call(
                () -> {
                    JsonNode id = druid.getOverlord().submitAction(lockTask, action);
                    if (!id.isObject() && isActive(lockTask)) {
                        SegmentLayout.checkAppendable(
                                druid.getCoordinator(),
                                result.getDatasource(),
                                List.of(new Interval(time, time + 1)));
                        throw new RetriableException(
                                "Druid allocates no segment for "
                                        + Interval.format(time)
                                        + ". Another task may have locked that time without 'useConcurrentLocks'.");
                    }
                    return id;
                },
                () -> {});
    }

    private boolean isActive(ObjectNode task) throws IOException {
        return druid.getOverlord()
                .getRunnerState(task.path("id").asText(), task.path("dataSource").asText())
                .isPresent();
    }
}
