package dev.sluice.druid.sink.storage;

import dev.sluice.druid.client.model.Interval;
import dev.sluice.druid.sink.committable.ChunkPayload;
import dev.sluice.druid.sink.committable.DruidWriteResult;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;

/**
 * The paths of segment files. A file stays in the pending directory until its commit moves it, so
 * deleting orphan files there never affects a published segment.
 */
@Internal
public final class DeepStorageLayout {
    /** No datasource's name starts with a dot. */
    private static final String PENDING = ".sluice-pending";

    private DeepStorageLayout() {}

    public static Path getPendingDirectory(Path deepStorage) {
        return new Path(deepStorage, PENDING);
    }

    /** Each file has its own directory, because Druid's kill tasks delete the parent directory. */
    public static Path getSegmentPath(DruidWriteResult result, int copyIndex) {
        Path root = result.getPayload().requireFile().getParent().getParent();
        String start =
                Interval.format(
                        result.getGranularity().truncate(result.getIntervals().get(0).getStart()));
        return new Path(
                root,
                String.join(
                        "/",
                        result.getDatasource().replaceAll("[^\\w.-]", "_"),
                        start.replace(':', '_'),
                        result.getId() + "_" + copyIndex,
                        "index.zip"));
    }

    /** Does nothing if an earlier attempt has moved the file. */
    public static void moveSegment(DruidWriteResult result) throws IOException {
        Path path = getSegmentPath(result, 0);
        FileSystem fileSystem = path.getFileSystem();
        if (!fileSystem.exists(path)) {
            result.getPayload().checkExists();
            fileSystem.mkdirs(path.getParent());
            if (!fileSystem.rename(result.getPayload().requireFile(), path)) {
                throw new IOException(
                        "Cannot move " + result.getPayload().requireFile() + " to " + path + ".");
            }
        }
    }

    public static Path copySegment(DruidWriteResult result, int copyIndex) throws IOException {
        Path path = getSegmentPath(result, copyIndex);
        if (copyIndex > 0) {
            try (InputStream in = ChunkPayload.inFile(getSegmentPath(result, 0)).open();
                    OutputStream out = PendingDirectory.createFile(path)) {
                in.transferTo(out);
            }
        }
        return path;
    }

    public static void deleteSegment(DruidWriteResult result) throws IOException {
        FileSystem fileSystem = getSegmentPath(result, 0).getFileSystem();
        for (int copyIndex = 0; fileSystem.exists(getSegmentPath(result, copyIndex)); copyIndex++) {
            fileSystem.delete(getSegmentPath(result, copyIndex).getParent(), true);
        }
    }
}
