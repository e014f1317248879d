package dev.sluice.druid.sink.committable;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/** The bytes of a write result, in memory or in a file. */
@Internal
public final class ChunkPayload {
    private static final byte[] NONE = {};

    private final byte[] content;
    private final @Nullable Path file;

    private ChunkPayload(byte[] content, @Nullable Path file) {
        this.content = content;
        this.file = file;
    }

    public byte[] getBytes() {
        return content;
    }

    public @Nullable Path getFile() {
        return file;
    }

    public static ChunkPayload inMemory(byte[] content) {
        return new ChunkPayload(content, null);
    }

    public static ChunkPayload inFile(Path file) {
        return new ChunkPayload(NONE, file);
    }

    public Path requireFile() {
        return requireNonNull(file);
    }

    public InputStream open() throws IOException {
        return file == null ? new ByteArrayInputStream(content) : file.getFileSystem().open(file);
    }

    public void checkExists() throws IOException {
        if (file != null && !file.getFileSystem().exists(file)) {
            throw new IOException(
                    "The file "
                            + file
                            + " does not exist. Its directory must be shared by all TaskManagers, and"
                            + " a file is deleted once it is older than 'sink.orphan-retention'.");
        }
    }

    public void delete() throws IOException {
        if (file != null) {
            file.getFileSystem().delete(file, false);
        }
    }
}
