package dev.sluice.druid.client;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collection;
import org.apache.flink.annotation.Internal;

/** The connector's JSON configuration. */
@Internal
public final class JsonMappers {
    /** Inline rows are one string in a task, so Jackson's length limit must not apply. */
    static final StreamReadConstraints UNLIMITED_STRING_LENGTH =
            StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build();

    public static final ObjectMapper MAPPER =
            new ObjectMapper(
                    JsonFactory.builder()
                            .streamReadConstraints(UNLIMITED_STRING_LENGTH)
                            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
                            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
                            .build());

    private JsonMappers() {}

    public static ObjectNode createObject() {
        return MAPPER.createObjectNode();
    }

    /** Creates an object with Druid's {@code type} discriminator. */
    public static ObjectNode createTyped(String type) {
        return createObject().put("type", type);
    }

    public static ArrayNode toStringArray(Collection<?> values) {
        ArrayNode array = MAPPER.createArrayNode();
        values.forEach(value -> array.add(value.toString()));
        return array;
    }
}
