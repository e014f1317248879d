package dev.sluice.it.upgrade;

import dev.sluice.common.ConnectorBuilder;
import dev.sluice.common.Fields;
import dev.sluice.common.SinkBuilder;
import dev.sluice.common.SourceBuilder;
import dev.sluice.druid.DruidSink;
import dev.sluice.druid.DruidSource;
import dev.sluice.iotdb.IoTDBSink;
import dev.sluice.iotdb.IoTDBSource;
import dev.sluice.it.upgrade.TableOptions.ScanSource;
import dev.sluice.obhbase.ObHBaseSink;
import dev.sluice.obhbase.ObHBaseSource;
import java.nio.file.Path;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;

/**
 * The DataStream counterparts of {@link SqlJobs}. They run on the jars of every release, so they
 * may use only the builder methods of the oldest.
 */
public final class DataStreamJobs {
    private static final TypeInformation<Row> INPUT_TYPE =
            Types.ROW(Types.LONG, Types.STRING, Types.LONG);
    private static final TypeInformation<Row> SCAN_OUTPUT_TYPE =
            Types.ROW(Types.LONG, Types.STRING, Types.LONG, Types.STRING, Types.LONG);

    private final StreamExecutionEnvironment env =
            StreamExecutionEnvironment.getExecutionEnvironment();
    private final String fixtureId;
    private final TableOptions options;

    private DataStreamJobs(String fixtureId, TableOptions options) {
        this.fixtureId = fixtureId;
        this.options = options;
    }

    /** Arguments: the job, the fixture's id and work directory, and the three server addresses. */
    public static void main(String[] args) throws Exception {
        DataStreamJobs jobs =
                new DataStreamJobs(args[1], new TableOptions(args[3], args[4], args[5]));
        if (Fixture.Job.valueOf(args[0]) == Fixture.Job.SCAN) {
            ScanSource.listIngestionModes()
                    .forEach(ingestionMode -> jobs.addScanPipeline(ingestionMode, args[2]));
        } else {
            jobs.addContinuousPipeline();
        }
        jobs.env.execute(args[1]);
    }

    private void addScanPipeline(String ingestionMode, String workDirectory) {
        ScanSource.listByIngestionMode(ingestionMode).stream()
                .map(source -> addThrottledSource(source, workDirectory))
                .reduce(DataStream::union)
                .orElseThrow()
                .sinkTo(
                        setOptions(
                                        DruidSink.<Row>builder(),
                                        options.getDruidSinkOptions(
                                                fixtureId, Path.of(workDirectory), ingestionMode))
                                .column("ts", Long.class, row -> row.getFieldAs(0))
                                .column("source_name", String.class, row -> row.getFieldAs(1))
                                .column("source_time", Long.class, row -> row.getFieldAs(2))
                                .column("device", String.class, row -> row.getFieldAs(3))
                                .column("run_number", Long.class, row -> row.getFieldAs(4))
                                .build())
                .uid(ingestionMode + "-sink");
    }

    private DataStream<Row> addThrottledSource(ScanSource source, String workDirectory) {
        String name = source.name();
        ScanThrottle throttle = new ScanThrottle();
        return addSource(name, source.connector(), options.getScanSourceOptions(source), "id")
                .map(
                        row ->
                                Row.of(
                                        row.getField(2),
                                        name,
                                        row.getField(0),
                                        row.getField(1),
                                        throttle.eval(workDirectory)),
                        SCAN_OUTPUT_TYPE)
                .uid(name + "-throttle");
    }

    private void addContinuousPipeline() {
        DataStream<Row> rows =
                addSource("continuous", "iotdb", options.getContinuousSourceOptions(), "v");
        rows.sinkTo(configureContinuousSink(IoTDBSink.<Row>builder(), "iotdb").build())
                .uid("iotdb-sink");
        rows.sinkTo(configureContinuousSink(ObHBaseSink.<Row>builder(), "obhbase").build())
                .uid("obhbase-sink");
    }

    /** Returns rows of time, device and {@code valueColumn}. */
    private DataStream<Row> addSource(
            String name, String connector, Map<String, String> sourceOptions, String valueColumn) {
        Source<Row, ?, ?> source =
                switch (connector) {
                    case "iotdb" ->
                            configureSource(IoTDBSource.builder(), sourceOptions, valueColumn)
                                    .build(fields -> toRow(fields, valueColumn), INPUT_TYPE);
                    case "druid" ->
                            configureSource(DruidSource.builder(), sourceOptions, valueColumn)
                                    .build(fields -> toRow(fields, valueColumn), INPUT_TYPE);
                    case "obhbase" ->
                            configureSource(ObHBaseSource.builder(), sourceOptions, valueColumn)
                                    .build(fields -> toRow(fields, valueColumn), INPUT_TYPE);
                    default ->
                            throw new IllegalArgumentException("Unknown connector: " + connector);
                };
        return env.fromSource(source, WatermarkStrategy.noWatermarks(), name).uid(name + "-source");
    }

    private <B extends SinkBuilder<Row, B>> B configureContinuousSink(B builder, String connector) {
        return setOptions(
                        builder, options.getContinuousSinkOptions(fixtureId, connector, connector))
                .column("ts", Long.class, row -> row.getFieldAs(0))
                .column("device", String.class, row -> row.getFieldAs(1))
                .column("v", Long.class, row -> row.getFieldAs(2));
    }

    private static <B extends SourceBuilder<B>> B configureSource(
            B builder, Map<String, String> options, String valueColumn) {
        return setOptions(builder, options)
                .column("ts", Long.class)
                .column("device", String.class)
                .column(valueColumn, Long.class);
    }

    private static <B extends ConnectorBuilder<B>> B setOptions(
            B builder, Map<String, String> options) {
        options.forEach(builder::option);
        return builder;
    }

    private static Row toRow(Fields fields, String valueColumn) {
        return Row.of(
                fields.get("ts", Long.class),
                fields.get("device", String.class),
                fields.get(valueColumn, Long.class));
    }
}
