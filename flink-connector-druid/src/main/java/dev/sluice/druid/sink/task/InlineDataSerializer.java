package dev.sluice.druid.sink.task;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializable;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.druid.client.JsonMappers;
import dev.sluice.druid.schema.TimeColumn;
import dev.sluice.druid.sink.committable.DruidWriteResult;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Serializes JSON lines as one string in a task, in the shortest form that Druid reads losslessly:
 * {@code {0:1700000000000,1:'text'}}. Druid parses, copies and stores a task repeatedly, which
 * costs more than indexing its rows.
 */
final class InlineDataSerializer extends JsonSerializable.Base {
    private static final JsonFactory SINGLE_QUOTES =
            new JsonFactoryBuilder().quoteChar('\'').rootValueSeparator("").build();
    private static final JsonGenerator.Feature QUOTED_KEYS =
            JsonWriteFeature.QUOTE_FIELD_NAMES.mappedFeature();

    private final List<DruidWriteResult> results;
    private final Map<String, String> keysByColumn = new LinkedHashMap<>();

    InlineDataSerializer(List<DruidWriteResult> results, JsonNode schema) {
        this.results = results;
        addKey(TimeColumn.DRUID_NAME);
        schema.path("dimensionsSpec").findValuesAsText("name").forEach(this::addKey);
        schema.path("metricsSpec").findValuesAsText("fieldName").forEach(this::addKey);
    }

    /** Configures a JSON input format to read these rows. */
    void configureFormat(ObjectNode format) {
        format.putObject("featureSpec")
                .put("ALLOW_SINGLE_QUOTES", true)
                .put("ALLOW_UNQUOTED_FIELD_NAMES", true);
        ArrayNode fields =
                format.putObject("flattenSpec").put("useFieldDiscovery", false).putArray("fields");
        keysByColumn.forEach((column, key) ->
                fields.add(
                        JsonMappers.createTyped("tree")
                                .put("name", column)
                                .set("nodes", JsonMappers.toStringArray(List.of(key)))));
    }

    @Override
    public void serialize(JsonGenerator task, SerializerProvider provider) throws IOException {
        // Jackson cannot write one string from several sources, so this one is written raw.
        task.writeRawValue("\"");
        for (DruidWriteResult result : results) {
            appendResult(result, task);
        }
        task.writeRaw('"');
    }

    @Override
    public void serializeWithType(
            JsonGenerator task, SerializerProvider provider, TypeSerializer type)
            throws IOException {
        serialize(task, provider);
    }

    private void addKey(String column) {
        keysByColumn.putIfAbsent(
                column, Integer.toString(keysByColumn.size(), Character.MAX_RADIX));
    }

    private void appendResult(DruidWriteResult result, JsonGenerator task) throws IOException {
        StringWriter line = new StringWriter();
        try (InputStream bytes = result.getPayload().open();
                JsonParser rows = JsonMappers.MAPPER.createParser(bytes);
                JsonGenerator compact = SINGLE_QUOTES.createGenerator(line)) {
            while (rows.nextToken() != null) {
                writeCompactRow(rows, compact);
                compact.writeRaw('\n');
                compact.flush();
                char[] escaped = JsonStringEncoder.getInstance().quoteAsString(line.toString());
                task.writeRaw(escaped, 0, escaped.length);
                line.getBuffer().setLength(0);
            }
        }
    }

    /** Copies one row. Keys within its values are the user's text, so they keep their quotes. */
    private void writeCompactRow(JsonParser row, JsonGenerator out) throws IOException {
        out.writeStartObject();
        while (!out.getOutputContext().inRoot()) {
            JsonToken token = row.nextToken();
            if (token == JsonToken.FIELD_NAME && out.getOutputContext().getParent().inRoot()) {
                out.disable(QUOTED_KEYS).writeFieldName(keysByColumn.get(row.currentName()));
                out.enable(QUOTED_KEYS);
            } else if (token.isNumeric()) {
                out.writeNumber(row.getText());
            } else {
                out.copyCurrentEvent(row);
            }
        }
    }
}
