package dev.sluice.benchmarks.druid;

import dev.sluice.benchmarks.EmbeddedFlink;
import dev.sluice.druid.DruidSinkBuilder;
import dev.sluice.druid.DruidSource;
import dev.sluice.druid.DruidSourceBuilder;
import dev.sluice.druid.sink.IngestionMode;
import dev.sluice.servers.druid.LocalDruid;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/** Sluice's jobs, with default settings. Each method returns the job's runtime in seconds. */
final class DruidJobs {
    private static final int PARALLELISM = 2;

    private final LocalDruid druid;

    DruidJobs(LocalDruid druid) {
        this.druid = druid;
    }

    double writeSql(String datasource, IngestionMode ingestionMode, PageViews views)
            throws Exception {
        StreamTableEnvironment tables =
                EmbeddedFlink.createTableEnvironmentWithNumbers(
                        createEnvironment(), views.rowCount());
        tables.executeSql(formatDdl(createOptions(datasource, ingestionMode)));
        return EmbeddedFlink.measureInsertSeconds(
                tables, "INSERT INTO visits " + views.formatSelect());
    }

    double writeDataStream(String datasource, IngestionMode ingestionMode, PageViews views)
            throws Exception {
        DruidSinkBuilder<Long> sink = views.createSinkBuilder();
        createOptions(datasource, ingestionMode).forEach(sink::option);
        StreamExecutionEnvironment env = createEnvironment();
        env.fromSequence(0, views.rowCount() - 1).sinkTo(sink.build());
        return EmbeddedFlink.getRuntimeSeconds(env.execute());
    }

    double readSql(String datasource, boolean fromHistoricals) throws Exception {
        Map<String, String> options = createOptions(datasource, IngestionMode.INLINE);
        options.put("scan.from-historicals", String.valueOf(fromHistoricals));
        StreamTableEnvironment tables = StreamTableEnvironment.create(createEnvironment());
        tables.executeSql(formatDdl(options));
        tables.executeSql(
                "CREATE TABLE nowhere (" + PageViews.COLUMNS + ") WITH ('connector'='blackhole')");
        return EmbeddedFlink.measureInsertSeconds(
                tables, "INSERT INTO nowhere SELECT * FROM visits");
    }

    double readDataStream(String datasource) throws Exception {
        DruidSourceBuilder source =
                DruidSource.builder().column("price", double.class).column("ratio", float.class);
        List.of("ts", "id", "status", "volume").forEach(name -> source.column(name, long.class));
        List.of("usr", "country", "page", "flag")
                .forEach(name -> source.column(name, String.class));
        createOptions(datasource, IngestionMode.INLINE).forEach(source::option);
        StreamExecutionEnvironment env = createEnvironment();
        env.fromSource(
                        source.build(
                                row -> String.valueOf(row.get("usr", String.class)), Types.STRING),
                        WatermarkStrategy.noWatermarks(),
                        "druid")
                .sinkTo(new DiscardingSink<>());
        return EmbeddedFlink.getRuntimeSeconds(env.execute());
    }

    /** The checkpoint directory stores pending inline rows. */
    private StreamExecutionEnvironment createEnvironment() {
        return EmbeddedFlink.createEnvironment(
                PARALLELISM,
                "execution.checkpointing.dir",
                druid.getStagingPath().toUri().toString());
    }

    private Map<String, String> createOptions(String datasource, IngestionMode ingestionMode) {
        Map<String, String> options =
                new TreeMap<>(
                        Map.of(
                                "url",
                                druid.getUrl(),
                                "datasource",
                                datasource,
                                "time-column",
                                "ts"));
        // Bypasses the router, as the baseline does.
        options.put("broker-url", druid.getAddress(LocalDruid.Node.BROKER));
        if (ingestionMode == IngestionMode.STAGED) {
            options.put("sink.staging-path", druid.getStagingPath().toString());
        } else if (ingestionMode == IngestionMode.SEGMENTS) {
            options.put("sink.deep-storage-path", druid.getDeepStoragePath().toString());
        }
        return options;
    }

    private static String formatDdl(Map<String, String> options) {
        return options.entrySet().stream()
                .map(option -> "'" + option.getKey() + "'='" + option.getValue() + "'")
                .collect(
                        Collectors.joining(
                                ", ",
                                "CREATE TABLE visits ("
                                        + PageViews.COLUMNS
                                        + ") WITH ('connector'='druid', ",
                                ")"));
    }
}
