package dev.sluice.druid.sink.task;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.druid.client.JsonMappers;
import dev.sluice.druid.client.RequestBody;
import dev.sluice.druid.sink.IngestionMode;
import dev.sluice.druid.sink.committable.DruidCommittable;
import dev.sluice.druid.sink.storage.StorageLocations;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;

/** The task that ingests one commit's JSON. Inline rows are streamed into it as it is sent. */
@Internal
public final class IndexTaskSpec implements RequestBody {
    public static final String FINGERPRINT_KEY = "sluiceFingerprint";

    /**
     * Runs as one task, like type "index", but has its own lock group. Appends of type "index"
     * share a group, and deadlock when the intervals of one enclose another's.
     */
    private static final String TYPE = "index_parallel";

    private final ObjectNode task;

    public IndexTaskSpec(DruidCommittable committable, String taskId, Map<String, String> context)
            throws IOException {
        ObjectNode schema =
                ((ObjectNode) JsonMappers.MAPPER.readTree(committable.getSchema()))
                        .put("dataSource", committable.getDatasource());
        // Explicit intervals save Druid a first pass over the rows.
        schema.withObjectProperty("granularitySpec")
                .set("intervals", JsonMappers.toStringArray(committable.getIntervals()));
        schema.putObject("transformSpec").set("filter", createMarkerFilter(committable));

        ObjectNode input =
                JsonMappers.createTyped(TYPE).put("appendToExisting", !committable.isOverwrite());
        ObjectNode format =
                JsonMappers.createTyped("json")
                        .put("assumeNewlineDelimited", true)
                        .put("keepNullColumns", true);
        input.set("inputFormat", format);
        if (committable.getIngestionMode() == IngestionMode.INLINE) {
            InlineDataSerializer rows = new InlineDataSerializer(committable.getResults(), schema);
            rows.configureFormat(format);
            input.set("inputSource", JsonMappers.createTyped("inline").putPOJO("data", rows));
        } else {
            input.set(
                    "inputSource",
                    StorageLocations.toInputSource(
                            committable.getResults().stream()
                                    .map(result -> result.getPayload().requireFile().toUri())
                                    .collect(Collectors.toList())));
        }

        task = JsonMappers.createTyped(TYPE).put("id", taskId);
        ObjectNode spec = task.putObject("spec");
        spec.set("dataSchema", schema);
        spec.set("ioConfig", input);
        // Auto-compaction reads the partitions spec back from the segments' compaction state.
        spec.set(
                "tuningConfig",
                JsonMappers.createTyped(TYPE)
                        .put("maxParseExceptions", 0)
                        .put("maxSavedParseExceptions", 1)
                        .set("partitionsSpec", JsonMappers.createTyped("dynamic")));
        task.set(
                "context",
                TaskContext.toJson(context)
                        .put("storeCompactionState", true)
                        .put(FINGERPRINT_KEY, committable.getFingerprint()));
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
        RequestBody.of(task).writeTo(out);
    }

    /** An always-true filter, which the task copies into its segments' compaction state. */
    private static ObjectNode createMarkerFilter(DruidCommittable committable) {
        ObjectNode filter = JsonMappers.createTyped("or");
        filter.putArray("fields")
                .add(JsonMappers.createTyped("true"))
                .add(
                        JsonMappers.createTyped("selector")
                                .put("dimension", "__commit")
                                .put("value", committable.getId()));
        return filter;
    }
}
