package dev.sluice.benchmarks.iotdb;

import dev.sluice.benchmarks.EmbeddedFlink;
import dev.sluice.common.Fields;
import dev.sluice.iotdb.IoTDBSink;
import dev.sluice.iotdb.IoTDBSinkBuilder;
import dev.sluice.iotdb.IoTDBSource;
import dev.sluice.iotdb.IoTDBSourceBuilder;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;

/**
 * Sluice's Flink jobs over a workload, with default options. Each returns its runtime in seconds.
 *
 * @param tableModel whether the data is in the table model
 */
record SluiceJobs(String nodeUrls, String database, Workload workload, boolean tableModel) {

    SluiceJobs createWarmUpJobs() {
        return new SluiceJobs(
                nodeUrls, database + "_warm", workload.createWarmUpWorkload(), tableModel);
    }

    double writeSql() throws Exception {
        TableEnvironment tables =
                EmbeddedFlink.createTableEnvironmentWithNumbers(
                        EmbeddedFlink.createEnvironment(1), workload.rowCount());
        tables.executeSql(formatDdl(""));
        String values =
                IntStream.range(0, workload.columnCount())
                        .mapToObj(workload::formatValueSql)
                        .collect(Collectors.joining(", "));
        return EmbeddedFlink.measureInsertSeconds(
                tables,
                "INSERT INTO readings SELECT %s, 'd' || CAST(MOD(i, %d) AS STRING), %s FROM numbers"
                        .formatted(workload.formatTimeSql(), workload.deviceCount(), values));
    }

    double writeDataStream() throws Exception {
        Workload rows = workload;
        IoTDBSinkBuilder<Long> sink =
                IoTDBSink.<Long>builder()
                        .column("ts", Long.class, rows::getTime)
                        .column("device", String.class, rows::getDevice);
        for (int i = 0; i < rows.columnCount(); i++) {
            int column = i;
            sink.column("m" + column, getDataType(column), number -> rows.getValue(number, column));
        }
        createOptions().forEach(sink::option);
        StreamExecutionEnvironment env = EmbeddedFlink.createEnvironment(1);
        env.fromSequence(0, rows.rowCount() - 1).sinkTo(sink.build());
        return EmbeddedFlink.getRuntimeSeconds(env.execute());
    }

    /** Runs a query over {@code readings} in batch mode, and discards its rows. */
    double readSql(String query, int parallelism, String... settings) throws Exception {
        StreamExecutionEnvironment env = EmbeddedFlink.createEnvironment(parallelism, settings);
        env.setRuntimeMode(RuntimeExecutionMode.BATCH);
        StreamTableEnvironment tables = StreamTableEnvironment.create(env);
        tables.executeSql(formatDdl(""));
        return EmbeddedFlink.measureInsertSeconds(
                tables, "CREATE TABLE discarded WITH ('connector' = 'blackhole') AS " + query);
    }

    double readDataStream(int parallelism) throws Exception {
        IoTDBSourceBuilder source =
                IoTDBSource.builder().column("ts", Long.class).column("device", String.class);
        IntStream.range(0, workload.columnCount())
                .forEach(column -> source.column("m" + column, getDataType(column)));
        createOptions().forEach(source::option);
        String[] names =
                Stream.concat(Stream.of("ts", "device"), workload.getColumnNames().stream())
                        .toArray(String[]::new);
        StreamExecutionEnvironment env = EmbeddedFlink.createEnvironment(parallelism);
        env.fromSource(
                        source.build(row -> countValues(row, names), Types.INT),
                        WatermarkStrategy.noWatermarks(),
                        "readings")
                .sinkTo(new DiscardingSink<>());
        return EmbeddedFlink.getRuntimeSeconds(env.execute());
    }

    /** Looks up rows that are spread over all devices and times. */
    double lookUp(long keyCount, boolean byTime, boolean async, String... settings)
            throws Exception {
        TableEnvironment tables =
                EmbeddedFlink.createTableEnvironmentWithNumbers(
                        EmbeddedFlink.createEnvironment(1, settings), keyCount);
        tables.executeSql(formatDdl(", 'lookup.async' = '" + async + "'"));
        return EmbeddedFlink.measureInsertSeconds(
                tables,
                """
                CREATE TABLE discarded WITH ('connector' = 'blackhole') AS SELECT r.*
                FROM (SELECT %s AS ts, 'd' || CAST(MOD(i, %d) AS STRING) AS device, PROCTIME() AS arrived
                      FROM (SELECT MOD(i * 104729, %d) AS i FROM numbers)) AS k
                JOIN readings FOR SYSTEM_TIME AS OF k.arrived AS r ON r.device = k.device %s
                """
                        .formatted(
                                workload.formatTimeSql(),
                                workload.deviceCount(),
                                workload.rowCount(),
                                byTime ? "AND r.ts = k.ts" : ""));
    }

    /** Fails unless the server holds exactly the workload's number of rows. */
    void verifyRowCount() throws Exception {
        TableEnvironment tables =
                StreamTableEnvironment.create(
                        EmbeddedFlink.createEnvironment(2), EnvironmentSettings.inBatchMode());
        tables.executeSql(formatDdl(""));
        try (CloseableIterator<Row> result =
                tables.executeSql("SELECT COUNT(*) FROM readings").collect()) {
            long storedRowCount = result.next().getFieldAs(0);
            if (storedRowCount != workload.rowCount()) {
                throw new IllegalStateException(
                        storedRowCount + " rows are stored, not " + workload.rowCount());
            }
        }
    }

    String formatDdl(String extraOptions) {
        String columns =
                IntStream.range(0, workload.columnCount())
                        .mapToObj(column -> "m" + column + " " + getDataType(column))
                        .collect(Collectors.joining(", "));
        String options =
                createOptions().entrySet().stream()
                        .map(option -> "'" + option.getKey() + "' = '" + option.getValue() + "'")
                        .collect(Collectors.joining(", "));
        return "CREATE TABLE readings (ts BIGINT, device STRING, %s) WITH ('connector' = 'iotdb', %s%s)"
                .formatted(columns, options, extraOptions);
    }

    Map<String, String> createOptions() {
        Map<String, String> options =
                new TreeMap<>(
                        Map.of(
                                "node-urls",
                                nodeUrls,
                                "username",
                                "root",
                                "password",
                                "root",
                                "time-column",
                                "ts"));
        options.putAll(
                tableModel
                        ? Map.of(
                                "model",
                                "table",
                                "database",
                                database,
                                "table-name",
                                "readings",
                                "tag-columns",
                                "device")
                        : Map.of("path", "root." + database, "device-column", "device"));
        return options;
    }

    private static int countValues(Fields row, String[] names) {
        int nonNullCount = 0;
        for (String name : names) {
            nonNullCount += row.get(name, Object.class) == null ? 0 : 1;
        }
        return nonNullCount;
    }

    DataType getDataType(int column) {
        return switch (workload.getType(column)) {
            case DOUBLE -> DataTypes.DOUBLE();
            case FLOAT -> DataTypes.FLOAT();
            case INT64 -> DataTypes.BIGINT();
            case INT32 -> DataTypes.INT();
            case BOOLEAN -> DataTypes.BOOLEAN();
            case TEXT -> DataTypes.STRING();
        };
    }
}
