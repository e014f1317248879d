package dev.sluice.common.sink;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.lang.reflect.Array;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.UUID;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Writes skipped rows as JSON lines. Only closing makes a file durable on every file system, so
 * each checkpoint with skipped rows has its own file.
 */
final class DeadLetterWriter {
    private static final JsonFactory JSON = new JsonFactory().setRootValueSeparator(null);

    private final Path directory;
    private final FileSystem fileSystem;
    private @Nullable JsonGenerator generator;

    DeadLetterWriter(Path directory) throws IOException {
        this.directory = directory;
        this.fileSystem = directory.getFileSystem();
        if (!fileSystem.mkdirs(directory)) {
            throw new IOException(
                    "Cannot create the directory " + directory + " for 'sink.dead-letter-path'.");
        }
    }

    void writeRow(String reason, Map<String, @Nullable Object> row) throws IOException {
        if (generator == null) {
            Path path = new Path(directory, "dead-letters-" + UUID.randomUUID() + ".jsonl");
            generator =
                    JSON.createGenerator(
                            fileSystem.create(path, FileSystem.WriteMode.NO_OVERWRITE));
        }
        generator.writeStartObject();
        generator.writeStringField("skippedAt", Instant.now().toString());
        generator.writeStringField("reason", reason);
        generator.writeFieldName("row");
        writeValue(generator, row);
        generator.writeEndObject();
        generator.writeRaw('\n');
        generator.flush();
    }

    void closeFile() throws IOException {
        if (generator != null) {
            generator.close();
            generator = null;
        }
    }

    private static void writeValue(JsonGenerator json, @Nullable Object value) throws IOException {
        if (value instanceof Map) {
            json.writeStartObject();
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                json.writeFieldName(String.valueOf(entry.getKey()));
                writeValue(json, entry.getValue());
            }
            json.writeEndObject();
        } else if (value instanceof Collection) {
            json.writeStartArray();
            for (Object element : (Collection<?>) value) {
                writeValue(json, element);
            }
            json.writeEndArray();
        } else if (value == null
                || value instanceof Number
                || value instanceof Boolean
                || value instanceof byte[]) {
            json.writeObject(value);
        } else if (value.getClass().isArray()) {
            json.writeStartArray();
            for (int i = 0; i < Array.getLength(value); i++) {
                writeValue(json, Array.get(value, i));
            }
            json.writeEndArray();
        } else {
            json.writeString(value.toString());
        }
    }
}
