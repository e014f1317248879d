package dev.sluice.druid.sink.task;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.druid.client.JsonMappers;
import java.util.Map;
import java.util.Set;
import org.apache.flink.annotation.Internal;

/** The context of a task: the user's entries, and those that the guarantee depends on. */
@Internal
public final class TaskContext {
    /** Overriding these keys would break the commit marker or concurrent appends. */
    public static final Set<String> RESERVED =
            Set.of(
                    "storeCompactionState",
                    "forceTimeChunkLock",
                    "taskLockType",
                    IndexTaskSpec.FINGERPRINT_KEY);

    private TaskContext() {}

    /** Druid casts values rather than parse them, so numbers and booleans must not be text. */
    public static ObjectNode toJson(Map<String, String> entries) {
        ObjectNode context =
                JsonMappers.createObject()
                        .put("useConcurrentLocks", true)
                        .put("forceTimeChunkLock", true);
        entries.forEach((key, text) -> {
            String value = text.strip();
            if (value.matches("(?i)true|false")) {
                context.put(key, Boolean.parseBoolean(value));
            } else if (value.matches("0|-?[1-9]\\d{0,17}")) {
                context.put(key, Long.parseLong(value));
            } else {
                context.put(key, text);
            }
        });
        return context;
    }
}
