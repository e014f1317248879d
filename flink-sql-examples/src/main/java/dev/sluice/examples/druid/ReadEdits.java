package dev.sluice.examples.druid;

import dev.sluice.druid.DruidSource;
import java.time.Instant;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Reads the first minute of {@link WriteEdits}' output. Argument: the value of {@code url}. */
public final class ReadEdits {
    private ReadEdits() {}

    public static void main(String[] args) throws Exception {
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        readPages(env, args.length > 0 ? args[0] : "localhost:8888").print();
        env.execute("Read edits");
    }

    public static DataStream<String> readPages(StreamExecutionEnvironment env, String url) {
        Instant start = Instant.parse("2024-02-01T00:00:00Z");
        DruidSource<String> source =
                DruidSource.builder()
                        .url(url)
                        .datasource("page_edits")
                        .column("page", String.class)
                        .timeRange(start, start.plusSeconds(60))
                        .build(row -> "edit of " + row.get("page", String.class), Types.STRING);
        return env.fromSource(source, WatermarkStrategy.noWatermarks(), "edits");
    }
}
