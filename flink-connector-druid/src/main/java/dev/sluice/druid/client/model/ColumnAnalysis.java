package dev.sluice.druid.client.model;

import com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.annotation.Internal;

/** One column in the merged result of a {@code segmentMetadata} query. */
@Internal
public final class ColumnAnalysis {
    private final JsonNode json;

    public ColumnAnalysis(JsonNode json) {
        this.json = json;
    }

    /** Returns Druid's type signature, such as {@code ARRAY<LONG>}; STRING if types differ. */
    public String getType() {
        return json.path("typeSignature").asText();
    }

    public boolean isMultiValue() {
        return getType().equals("STRING") && json.path("hasMultipleValues").asBoolean();
    }

    /** Returns false if the type differs between segments, or Druid could not determine it. */
    public boolean hasSingleType() {
        return !json.hasNonNull("errorMessage");
    }
}
