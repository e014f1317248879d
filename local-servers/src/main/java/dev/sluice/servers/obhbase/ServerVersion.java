package dev.sluice.servers.obhbase;

import java.util.Arrays;

/** An OceanBase release, and the requests that it supports. */
final class ServerVersion {
    private final int[] parts;

    /** Takes up to four numbers, such as 4.2.5.4. */
    ServerVersion(String version) {
        parts =
                Arrays.copyOf(
                        Arrays.stream(version.split("\\.")).mapToInt(Integer::parseInt).toArray(),
                        4);
    }

    boolean isAtLeast(int... other) {
        return Arrays.compare(parts, Arrays.copyOf(other, parts.length)) >= 0;
    }

    boolean hasLogStreamBatches() {
        return (isAtLeast(4, 2, 3) && !isAtLeast(4, 3)) || isAtLeast(4, 3, 4);
    }

    boolean hasTableGroups() {
        return hasLogStreamBatches();
    }

    boolean hasDistributedExecution() {
        return isAtLeast(4, 3, 5, 2);
    }

    boolean hasRegionLocator() {
        return (isAtLeast(4, 3, 5, 3) && !isAtLeast(4, 4)) || isAtLeast(4, 4, 1);
    }

    boolean hasFastPuts() {
        return isAtLeast(4, 4, 1);
    }

    String getBanner() {
        return "OceanBase %d.%d.%d.%d".formatted(parts[0], parts[1], parts[2], parts[3])
                + (hasDistributedExecution() ? " + Obproxy 4.3.6.0" : "");
    }
}
