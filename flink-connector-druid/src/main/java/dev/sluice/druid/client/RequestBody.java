package dev.sluice.druid.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.flink.annotation.Internal;

/** A request's JSON. It is streamed for each attempt, so it need not fit in memory. */
@FunctionalInterface
@Internal
public interface RequestBody {
    void writeTo(OutputStream out) throws IOException;

    static RequestBody of(JsonNode json) {
        return out -> JsonMappers.MAPPER.writeValue(out, json);
    }
}
