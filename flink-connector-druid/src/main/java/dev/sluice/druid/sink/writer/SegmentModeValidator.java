package dev.sluice.druid.sink.writer;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.druid.client.DruidRequestException;
import dev.sluice.druid.client.JsonMappers;
import dev.sluice.druid.client.OverlordClient;
import dev.sluice.druid.sink.committer.SegmentAppendCommitStrategy;
import dev.sluice.druid.sink.storage.StorageLocations;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.core.fs.Path;

/** Checks the preconditions of segment mode, which uses an internal Druid API. */
final class SegmentModeValidator {
    private static final int OLDEST_VERSION = 33;
    private static final int NEWEST_VERSION = 37;
    private static final String ALTERNATIVE =
            " Or use 'sink.staging-path', which needs only the public API.";

    private SegmentModeValidator() {}

    static void validateCluster(OverlordClient overlord, Path pendingDirectory) throws IOException {
        try {
            checkVersion(overlord.getVersion());
            overlord.submitAction(
                    SegmentAppendCommitStrategy.createLockTask(
                            "sluice_check", "sluice_check", Map.of()),
                    JsonMappers.createTyped("lockList"));
        } catch (DruidRequestException e) {
            throw new IOException(
                    "'sink.deep-storage-path' needs the permissions STATE READ and STATE WRITE. "
                            + e.getMessage()
                            + ALTERNATIVE);
        }
        JsonNode properties;
        try {
            properties = overlord.getProperties();
        } catch (DruidRequestException e) {
            // Few accounts may read the properties. A wrong path then fails at segment loading.
            return;
        }
        checkDeepStorage(
                pendingDirectory
                        .getParent()
                        .makeQualified(pendingDirectory.getFileSystem())
                        .toUri(),
                properties);
    }

    static void checkVersion(String version) throws IOException {
        Matcher major = Pattern.compile("(\\d{1,4})\\.").matcher(version);
        int number = major.lookingAt() ? Integer.parseInt(major.group(1)) : 0;
        if (number < OLDEST_VERSION || number > NEWEST_VERSION) {
            throw new IOException(
                    String.format(
                            "'sink.deep-storage-path' supports Druid %d to %d, but the version is "
                                    + "'%s'. Run a supported version.%s",
                            OLDEST_VERSION, NEWEST_VERSION, version, ALTERNATIVE));
        }
    }

    static void checkDeepStorage(URI configuredPath, JsonNode properties) throws IOException {
        String type = StorageLocations.getStorageType(configuredPath);
        String druidType = properties.path("druid.storage.type").asText(type);
        String location =
                properties
                        .path(
                                druidType.equals("s3")
                                        ? "druid.storage.bucket"
                                        : "druid.storage.storageDirectory")
                        .asText("");
        boolean matches = druidType.equals(type);
        if (matches && type.equals("s3")) {
            matches = location.isEmpty() || location.equals(configuredPath.getAuthority());
        } else if (matches && !location.isEmpty()) {
            // A relative path depends on Druid's working directory, which is unknown.
            String directory = new Path(location).toUri().getPath();
            String path = configuredPath.getPath() + "/";
            matches =
                    directory.startsWith("/")
                            ? path.startsWith(directory + "/")
                            : path.contains("/" + directory + "/");
        }
        if (!matches) {
            throw new IOException(
                    String.format(
                            "'sink.deep-storage-path' = '%s' is outside Druid's deep storage (type "
                                    + "'%s', location '%s'). Set it to that location.",
                            configuredPath, druidType, location));
        }
    }
}
