package dev.sluice.it.druid;

import dev.sluice.it.Artifacts;
import dev.sluice.it.SharedServers;
import dev.sluice.servers.druid.LocalDruid;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** Utilities for the Druid tests on standalone Flink clusters. */
final class DruidClusterTestUtils {
    static final Path JAR = Artifacts.getShadedJar("druid");

    static final LocalDruid DRUID = SharedServers.getDruid();

    /** The options that select each ingestion mode. */
    static final Map<String, String> OPTIONS_BY_INGESTION_MODE =
            new TreeMap<>(
                    Map.of(
                            "inline", "",
                            "staged", ", 'sink.staging-path'='" + DRUID.getStagingPath() + "'",
                            "segments",
                                    ", 'sink.deep-storage-path'='"
                                            + DRUID.getDeepStoragePath()
                                            + "'"));

    private DruidClusterTestUtils() {}

    /** Declares a table with the time column {@code ts}, over the datasource {@code name}. */
    static String formatDdl(String name, String columns, String extraOptions) {
        return String.format(
                "CREATE TABLE %s (%s) WITH ('connector'='druid', 'url'='%s', 'datasource'='${table_name}', 'time-column'='ts'%s);%n",
                name, columns, DRUID.getUrl(), extraOptions);
    }

    /**
     * Returns a job that writes {@code query} in each ingestion mode, to the datasources {@code
     * PREFIX_MODE}.
     */
    static String formatInsertPerIngestionMode(String prefix, String columns, String query) {
        StringBuilder tables = new StringBuilder();
        StringBuilder inserts = new StringBuilder();
        OPTIONS_BY_INGESTION_MODE.forEach((ingestionMode, options) -> {
            tables.append(formatDdl(prefix + "_" + ingestionMode, columns, options));
            inserts.append("INSERT INTO %s_%s %s;\n".formatted(prefix, ingestionMode, query));
        });
        return tables + "EXECUTE STATEMENT SET BEGIN\n" + inserts + "END;\n";
    }
}
