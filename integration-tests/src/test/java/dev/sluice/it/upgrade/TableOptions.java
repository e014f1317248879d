package dev.sluice.it.upgrade;

import dev.sluice.it.ConnectorFixture;
import dev.sluice.servers.obhbase.FakeObkvServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The connector options of the fixture jobs, for both DDL and DataStream builders. */
record TableOptions(String iotdbAddress, String druidAddress, String obhbaseAddress) {
    static final String SCAN_INPUT = "upgrade_scan_input";
    static final String CONTINUOUS_INPUT = "upgrade_continuous_input";
    static final String CONTINUOUS_OUTPUT = "upgrade_continuous_output";
    static final String IOTDB_PATH_PREFIX = "root.it.";

    /** A bounded source with four splits, and the Druid ingestion mode that writes its rows. */
    record ScanSource(String name, String connector, String ingestionMode) {
        static final List<ScanSource> ALL =
                List.of(
                        new ScanSource("iotdb_table", "iotdb", "inline"),
                        new ScanSource("iotdb_query", "iotdb", "inline"),
                        new ScanSource("druid", "druid", "staged"),
                        new ScanSource("obhbase", "obhbase", "segments"));

        static List<String> listIngestionModes() {
            return ALL.stream().map(ScanSource::ingestionMode).distinct().toList();
        }

        static List<ScanSource> listByIngestionMode(String ingestionMode) {
            return ALL.stream()
                    .filter(source -> source.ingestionMode().equals(ingestionMode))
                    .toList();
        }
    }

    /** The values that differ between test runs, by their placeholders in a checked-in plan. */
    Map<String, String> getPlaceholders() {
        return Map.of(
                "${iotdb-address}", iotdbAddress,
                "${druid-address}", druidAddress,
                "${obhbase-address}", obhbaseAddress,
                "${password}", ConnectorFixture.PASSWORD);
    }

    Map<String, String> getIoTDBOptions(String dataset) {
        return addOptions(
                getIoTDBConnectionOptions(),
                Map.of("path", IOTDB_PATH_PREFIX + dataset, "device-column", "device"));
    }

    Map<String, String> getObHBaseOptions(String table, String rowKey) {
        return Map.of(
                "odp-address",
                obhbaseAddress,
                "database",
                FakeObkvServer.DATABASE,
                "username",
                FakeObkvServer.USERNAME,
                "password",
                ConnectorFixture.PASSWORD,
                "table-name",
                table,
                "column-family",
                "f",
                "rowkey",
                rowKey);
    }

    Map<String, String> getScanSourceOptions(ScanSource source) {
        return switch (source.name()) {
            case "iotdb_table" ->
                    addOptions(getIoTDBOptions(SCAN_INPUT), Map.of("scan.partition.num", "4"));
            case "iotdb_query" ->
                    addOptions(
                            getIoTDBConnectionOptions(),
                            Map.of(
                                    "scan.partition.num",
                                    "4",
                                    "scan.query",
                                    "SELECT id FROM %s%s.** ALIGN BY DEVICE"
                                            .formatted(IOTDB_PATH_PREFIX, SCAN_INPUT)));
            case "druid" -> getDruidOptions(SCAN_INPUT);
            case "obhbase" ->
                    addOptions(
                            getObHBaseOptions(SCAN_INPUT, "{device}"),
                            Map.of("scan.split-keys", "k200, k400, k600"));
            default -> throw new IllegalArgumentException("Unknown source: " + source);
        };
    }

    Map<String, String> getDruidSinkOptions(
            String fixtureId, Path workDirectory, String ingestionMode) {
        return addOptions(
                getDruidOptions(fixtureId + "_" + ingestionMode),
                switch (ingestionMode) {
                    case "inline" -> Map.of();
                    case "staged" -> Map.of("sink.staging-path", workDirectory + "/druid/staging");
                    case "segments" ->
                            Map.of("sink.deep-storage-path", workDirectory + "/druid/segments");
                    default ->
                            throw new IllegalArgumentException(
                                    "Unknown ingestion mode: " + ingestionMode);
                });
    }

    Map<String, String> getContinuousSourceOptions() {
        return addOptions(
                getIoTDBOptions(CONTINUOUS_INPUT),
                Map.of("scan.mode", "continuous", "scan.continuous.lateness", "10 s"));
    }

    /** In both databases, a row's key is {@code FIXTURE_ID.SINK_NAME.DEVICE.TIME}. */
    Map<String, String> getContinuousSinkOptions(
            String fixtureId, String connector, String sinkName) {
        String prefix = fixtureId + "." + sinkName;
        return connector.equals("iotdb")
                ? getIoTDBOptions(CONTINUOUS_OUTPUT + "." + prefix)
                : getObHBaseOptions(CONTINUOUS_OUTPUT, prefix + ".{device}.{ts:text}");
    }

    private Map<String, String> getIoTDBConnectionOptions() {
        return Map.of(
                "node-urls",
                iotdbAddress,
                "username",
                "flink",
                "password",
                ConnectorFixture.PASSWORD,
                "time-column",
                "ts");
    }

    private Map<String, String> getDruidOptions(String datasource) {
        return Map.of("url", druidAddress, "datasource", datasource, "time-column", "ts");
    }

    private static Map<String, String> addOptions(
            Map<String, String> options, Map<String, String> addedOptions) {
        Map<String, String> merged = new TreeMap<>(options);
        merged.putAll(addedOptions);
        return merged;
    }
}
