package dev.sluice.it;

import dev.sluice.servers.flink.LocalFlink;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One cluster for each Flink version, with the shaded jars in {@code lib/}. It starts on first use
 * and ends with the test JVM. A test must cancel the jobs that it leaves running, and must not
 * close the cluster.
 */
public final class SharedClusters {
    private static final int HEAP_MEBIBYTES = 1_536;
    private static final Map<String, String> SETTINGS =
            Map.of(
                    "taskmanager.numberOfTaskSlots", "32",
                    // Each slot gets 1/32. Batch operators need 100 MiB or so, and allocate lazily.
                    "taskmanager.memory.managed.size", "8 gb",
                    "taskmanager.memory.network.min", "192 mb",
                    "taskmanager.memory.network.max", "192 mb",
                    "taskmanager.network.sort-shuffle.min-buffers", "64",
                    "taskmanager.memory.framework.off-heap.batch-shuffle.size", "16 mb");
    private static final Map<String, LocalFlink> CLUSTERS = new HashMap<>();

    private SharedClusters() {}

    /** Returns the cluster of a version such as {@code FlinkClasspath.FLINK_1}. */
    public static synchronized LocalFlink get(String flinkVersion) {
        return CLUSTERS.computeIfAbsent(
                flinkVersion,
                version ->
                        new LocalFlink(
                                version,
                                HEAP_MEBIBYTES,
                                SETTINGS,
                                List.of(Artifacts.getShadedJars())));
    }

    /** Stops a version's cluster, if it runs, to free its memory. */
    public static synchronized void stop(String flinkVersion) {
        LocalFlink cluster = CLUSTERS.remove(flinkVersion);
        if (cluster != null) {
            cluster.close();
        }
    }
}
