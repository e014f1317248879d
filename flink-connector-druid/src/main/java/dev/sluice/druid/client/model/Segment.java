package dev.sluice.druid.client.model;

import com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.annotation.Internal;

/** A published segment, as Druid's metadata store describes it. */
@Internal
public final class Segment {
    private final JsonNode json;
    private final SegmentDescriptor descriptor;

    public Segment(JsonNode json) {
        this.json = json;
        this.descriptor =
                new SegmentDescriptor(
                        Interval.parse(json.path("interval").asText()),
                        json.path("version").asText(),
                        json.at("/shardSpec/partitionNum")
                                .asInt(json.at("/shardSpec/partitionId").asInt()));
    }

    public SegmentDescriptor getDescriptor() {
        return descriptor;
    }

    public JsonNode getJson() {
        return json;
    }
}
