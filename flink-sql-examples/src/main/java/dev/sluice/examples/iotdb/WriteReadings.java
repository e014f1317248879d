package dev.sluice.examples.iotdb;

import dev.sluice.iotdb.IoTDBSink;
import java.time.Instant;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Writes application objects to IoTDB. Argument: the value of {@code node-urls}. */
public final class WriteReadings {

    private WriteReadings() {}

    public static void main(String[] args) throws Exception {
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        addPipeline(env, args.length > 0 ? args[0] : "localhost:6667");
        env.execute("Write readings");
    }

    public static void addPipeline(StreamExecutionEnvironment env, String nodeUrls) {
        DataStream<Reading> readings =
                env.fromSequence(0, 999)
                        .map(i ->
                                new Reading(
                                        "pump-" + i % 4,
                                        Instant.ofEpochSecond(1_706_745_600 + i),
                                        20 + i % 10));

        readings.sinkTo(
                IoTDBSink.<Reading>builder()
                        .nodeUrls(nodeUrls)
                        .username("root")
                        .password("root")
                        .path("root.factory")
                        .column("device", String.class, reading -> reading.device)
                        .column("ts", Instant.class, reading -> reading.time)
                        .column("temperature", Double.class, reading -> reading.temperature)
                        .deviceColumn("device")
                        .timeColumn("ts")
                        .build());
    }
}
