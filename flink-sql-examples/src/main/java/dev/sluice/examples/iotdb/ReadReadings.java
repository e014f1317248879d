package dev.sluice.examples.iotdb;

import dev.sluice.iotdb.IoTDBSource;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Reads {@link WriteReadings}' output by path, and through two named queries in one source. */
public final class ReadReadings {

    private ReadReadings() {}

    public static void main(String[] args) throws Exception {
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        String nodeUrls = args.length > 0 ? args[0] : "localhost:6667";
        readTemperatures(env, nodeUrls).union(readSummaries(env, nodeUrls)).print();
        env.execute("Read readings");
    }

    public static DataStream<String> readTemperatures(
            StreamExecutionEnvironment env, String nodeUrls) {
        IoTDBSource<String> source =
                IoTDBSource.builder()
                        .nodeUrls(nodeUrls)
                        .username("root")
                        .password("root")
                        .path("root.factory")
                        .column("device", String.class)
                        .column("temperature", Double.class)
                        .deviceColumn("device")
                        .build(
                                row ->
                                        row.get("device", String.class)
                                                + " "
                                                + row.get("temperature", Double.class),
                                Types.STRING);
        return env.fromSource(source, WatermarkStrategy.noWatermarks(), "temperatures");
    }

    public static DataStream<String> readSummaries(
            StreamExecutionEnvironment env, String nodeUrls) {
        IoTDBSource<String> source =
                IoTDBSource.builder()
                        .nodeUrls(nodeUrls)
                        .username("root")
                        .password("root")
                        .addQuery(
                                "peak",
                                query ->
                                        query.query(
                                                        "SELECT max_value(temperature) FROM root.factory.`pump-1`")
                                                .column("peak", Double.class))
                        .addQuery(
                                "size",
                                query ->
                                        query.query(
                                                        "SELECT count(temperature) FROM root.factory.`pump-1`")
                                                .column("size", Long.class))
                        .buildQueries(
                                (query, row) -> query + " " + row.get(query, Number.class),
                                Types.STRING);
        return env.fromSource(source, WatermarkStrategy.noWatermarks(), "summaries");
    }
}
