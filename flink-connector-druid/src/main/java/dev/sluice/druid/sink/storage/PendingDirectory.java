package dev.sluice.druid.sink.storage;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The directory of uncommitted files. Several jobs may share it. */
@Internal
public final class PendingDirectory {
    private static final Logger LOG = LoggerFactory.getLogger(PendingDirectory.class);
    private static final Pattern FILE_NAME_PATTERN =
            Pattern.compile("sluice-[\\p{XDigit}-]{36}\\.\\w+");

    private final FileSystem fileSystem;
    private final Path directory;

    public PendingDirectory(Path directory) throws IOException {
        this.fileSystem = directory.getFileSystem();
        this.directory = directory.makeQualified(fileSystem);
    }

    public Path getFilePath(String resultId, String extension) {
        return new Path(directory, "sluice-" + resultId + "." + extension);
    }

    /** The file is durable once the stream is closed. */
    public static OutputStream createFile(Path file) throws IOException {
        FileSystem fileSystem = file.getFileSystem();
        FSDataOutputStream out = fileSystem.create(file, FileSystem.WriteMode.OVERWRITE);
        if (fileSystem.isDistributedFS()) {
            return out;
        }
        return new FilterOutputStream(out) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                out.write(bytes, offset, length);
            }

            @Override
            public void close() throws IOException {
                try (FSDataOutputStream file = (FSDataOutputStream) out) {
                    file.sync();
                }
            }
        };
    }

    public void checkWritable() throws IOException {
        Path probe = getFilePath(UUID.randomUUID().toString(), "probe");
        try {
            createFile(probe).close();
            fileSystem.delete(probe, false);
        } catch (IOException e) {
            throw new IOException(
                    "Cannot write uncommitted rows to the directory " + directory + ": " + e);
        }
    }

    /** Deletes the connector's files from failed attempts and abandoned jobs, and no others. */
    public void deleteOlderThan(Duration age) {
        long cutoff = System.currentTimeMillis() - age.toMillis();
        try {
            for (FileStatus file :
                    Objects.requireNonNullElse(
                            fileSystem.listStatus(directory), new FileStatus[0])) {
                if (file.getModificationTime() < cutoff
                        && FILE_NAME_PATTERN.matcher(file.getPath().getName()).matches()) {
                    fileSystem.delete(file.getPath(), false);
                }
            }
        } catch (IOException e) {
            LOG.warn("Cannot delete orphan files in {}", directory, e);
        }
    }
}
