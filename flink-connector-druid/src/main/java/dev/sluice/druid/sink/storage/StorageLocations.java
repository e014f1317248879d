package dev.sluice.druid.sink.storage;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.druid.client.JsonMappers;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.flink.annotation.Internal;

/** Translates Flink paths to Druid's input sources and load specs. */
@Internal
public final class StorageLocations {
    /** Druid's storage type for each Flink file system scheme. */
    private static final Map<String, String> TYPES_BY_SCHEME =
            Map.of(
                    "file", "local",
                    "hdfs", "hdfs",
                    "s3", "s3",
                    "s3a", "s3",
                    "s3p", "s3",
                    "gs", "google",
                    "wasb", "azureStorage",
                    "wasbs", "azureStorage",
                    "abfs", "azureStorage",
                    "abfss", "azureStorage");

    private static final Set<String> DEEP_STORAGE_TYPES = Set.of("local", "hdfs", "s3");

    private StorageLocations() {}

    public static String getStorageType(URI location) {
        String scheme =
                Objects.requireNonNullElse(location.getScheme(), "file").toLowerCase(Locale.ROOT);
        String type = TYPES_BY_SCHEME.get(scheme);
        if (type == null) {
            throw new IllegalArgumentException(
                    "Druid cannot read "
                            + scheme
                            + ":// paths. The schemes are "
                            + new TreeSet<>(TYPES_BY_SCHEME.keySet())
                            + ".");
        }
        return type;
    }

    /** Throws {@link IllegalArgumentException} if Druid cannot access {@code directory}. */
    public static void validateDirectory(URI directory, boolean deepStorage) {
        String type = getStorageType(directory);
        String authority = Objects.requireNonNullElse(directory.getAuthority(), "");
        if (deepStorage && !DEEP_STORAGE_TYPES.contains(type)) {
            throw new IllegalArgumentException(
                    "Segments can be written only to local, HDFS and S3 deep storage. Use 'sink.staging-path' for others.");
        }
        if (type.equals("local")
                && (!authority.isEmpty() || !directory.getPath().startsWith("/"))) {
            throw new IllegalArgumentException(
                    "Write an absolute path, such as /data/druid or file:///data/druid.");
        }
        if (type.equals("hdfs") && directory.getPath().matches(".*[,*?\\[\\]{}\\\\].*")) {
            throw new IllegalArgumentException(
                    "Druid would read this HDFS path as a pattern. Use one without , * ? [ ] { } and \\.");
        }
        if (type.equals("azureStorage") && !authority.matches("[^@]+@[^@.]+\\..+")) {
            throw new IllegalArgumentException(
                    "Write an Azure path as abfss://container@account.dfs.core.windows.net/path.");
        }
        if ((type.equals("s3") || type.equals("google")) && authority.isEmpty()) {
            throw new IllegalArgumentException(
                    "Name the bucket, as in " + directory.getScheme() + "://bucket/path.");
        }
    }

    public static ObjectNode toInputSource(List<URI> files) {
        String type = getStorageType(files.get(0));
        ObjectNode source = JsonMappers.createTyped(type);
        ArrayNode list =
                source.putArray(
                        type.equals("local") ? "files" : type.equals("hdfs") ? "paths" : "objects");
        for (URI file : files) {
            if (type.equals("local") || type.equals("hdfs")) {
                list.add(toDecodedPath(file));
            } else if (type.equals("azureStorage")) {
                String[] containerAndAccount = file.getAuthority().split("[@.]");
                list.addObject()
                        .put("bucket", containerAndAccount[1])
                        .put("path", containerAndAccount[0] + file.getPath());
            } else {
                list.addObject()
                        .put("bucket", file.getAuthority())
                        .put("path", file.getPath().substring(1));
            }
        }
        return source;
    }

    public static ObjectNode toLoadSpec(URI zip) {
        String type = getStorageType(zip);
        return type.equals("s3")
                ? JsonMappers.createTyped("s3_zip")
                        .put("bucket", zip.getAuthority())
                        .put("key", zip.getPath().substring(1))
                : JsonMappers.createTyped(type).put("path", toDecodedPath(zip));
    }

    /** Druid takes local and Hadoop paths without percent-encoding. */
    private static String toDecodedPath(URI file) {
        return getStorageType(file).equals("local")
                ? file.getPath()
                : "hdfs://" + Objects.requireNonNullElse(file.getAuthority(), "") + file.getPath();
    }
}
