package dev.sluice.common.state;

import java.io.IOException;
import org.apache.flink.annotation.Internal;

/** Rejects state that a later release wrote. */
@Internal
public final class StateVersionValidator {

    private StateVersionValidator() {}

    public static void checkVersion(String stateName, int version, int latestVersion)
            throws IOException {
        if (version < 1 || version > latestVersion) {
            throw new IOException(
                    String.format(
                            "The restored %s has format version %d, and this Sluice release reads up"
                                    + " to %d. Use the release that wrote it, or a later one.",
                            stateName, version, latestVersion));
        }
    }
}
