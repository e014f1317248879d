package dev.sluice.it.upgrade;

import dev.sluice.it.upgrade.TableOptions.ScanSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The SQL jobs. A change to a job's topology invalidates its checked-in savepoints. */
final class SqlJobs {
    static final String SCAN_COLUMNS = "ts BIGINT, device STRING, id BIGINT";
    static final String CONTINUOUS_COLUMNS = "device STRING, ts BIGINT, v BIGINT";
    static final String THROTTLE_FUNCTION = "get_run_number";

    /** A job's DDL and its INSERT statements. */
    record Script(List<String> tables, List<String> inserts) {
        String formatStatementSet() {
            return "STATEMENT SET BEGIN\n" + String.join(";\n", inserts) + ";\nEND";
        }
    }

    /** A sink of a job with continuous sources. */
    record ContinuousSink(String connector, boolean hasPrimaryKey) {
        static List<ContinuousSink> listAll(Fixture fixture) {
            List<ContinuousSink> sinks = new ArrayList<>();
            for (String connector : List.of("iotdb", "obhbase")) {
                if (fixture.job() == Fixture.Job.INSERT) {
                    sinks.add(new ContinuousSink(connector, false));
                }
                if (fixture.api() != Fixture.Api.DATASTREAM) {
                    sinks.add(new ContinuousSink(connector, true));
                }
            }
            return sinks;
        }

        String getName() {
            return hasPrimaryKey ? connector + "_keyed" : connector;
        }
    }

    private SqlJobs() {}

    static Script createScript(Fixture fixture, TableOptions options) {
        return fixture.job() == Fixture.Job.SCAN
                ? createScanScript(fixture, options)
                : createContinuousScript(fixture, options);
    }

    static String formatDdl(
            String table, String columns, String connector, Map<String, String> options) {
        return "CREATE TABLE %s (%s) WITH ('connector' = '%s'".formatted(table, columns, connector)
                + new TreeMap<>(options)
                        .entrySet().stream()
                                .map(e -> ", '%s' = '%s'".formatted(e.getKey(), e.getValue()))
                                .collect(Collectors.joining())
                + ")";
    }

    private static Script createScanScript(Fixture fixture, TableOptions options) {
        List<String> tables = new ArrayList<>();
        List<String> inserts = new ArrayList<>();
        for (String ingestionMode : ScanSource.listIngestionModes()) {
            List<String> queries = new ArrayList<>();
            for (ScanSource source : ScanSource.listByIngestionMode(ingestionMode)) {
                tables.add(
                        formatDdl(
                                source.name() + "_source",
                                SCAN_COLUMNS,
                                source.connector(),
                                options.getScanSourceOptions(source)));
                queries.add(
                        "SELECT id, '%1$s', ts, device, %2$s('%3$s') FROM %1$s_source"
                                .formatted(
                                        source.name(),
                                        THROTTLE_FUNCTION,
                                        fixture.getWorkDirectory()));
            }
            // The id is the output's time, so that a commit has rows of one segment interval.
            tables.add(
                    formatDdl(
                            ingestionMode + "_sink",
                            "ts BIGINT, source_name STRING, source_time BIGINT, device STRING,"
                                    + " run_number BIGINT",
                            "druid",
                            options.getDruidSinkOptions(
                                    fixture.getId(), fixture.getWorkDirectory(), ingestionMode)));
            inserts.add(
                    "INSERT INTO "
                            + ingestionMode
                            + "_sink "
                            + String.join(" UNION ALL ", queries));
        }
        return new Script(tables, inserts);
    }

    /**
     * Each sink has its own source, and no projection precedes it. An operator's generated id
     * depends on whether its successor is chained, so a sink's shuffle decides the id of the state.
     */
    private static Script createContinuousScript(Fixture fixture, TableOptions options) {
        String query =
                fixture.job() == Fixture.Job.INSERT
                        ? "SELECT * FROM %s_source"
                        : "SELECT device, ts - MOD(ts, 60000), SUM(v) FROM %s_source"
                                + " GROUP BY device, ts - MOD(ts, 60000)";
        List<String> tables = new ArrayList<>();
        List<String> inserts = new ArrayList<>();
        for (ContinuousSink sink : ContinuousSink.listAll(fixture)) {
            String name = sink.getName();
            String primaryKey =
                    sink.hasPrimaryKey() ? ", PRIMARY KEY (device, ts) NOT ENFORCED" : "";
            tables.add(
                    formatDdl(
                            name + "_source",
                            CONTINUOUS_COLUMNS,
                            "iotdb",
                            options.getContinuousSourceOptions()));
            tables.add(
                    formatDdl(
                            name + "_sink",
                            CONTINUOUS_COLUMNS + primaryKey,
                            sink.connector(),
                            options.getContinuousSinkOptions(
                                    fixture.getId(), sink.connector(), name)));
            inserts.add("INSERT INTO " + name + "_sink " + query.formatted(name));
        }
        return new Script(tables, inserts);
    }
}
