package dev.sluice.examples.druid;

import dev.sluice.druid.DruidSink;
import java.time.Instant;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Writes application objects to Druid. Argument: the value of {@code url}. */
public final class WriteEdits {
    private WriteEdits() {}

    public static void main(String[] args) throws Exception {
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        addPipeline(env, args.length > 0 ? args[0] : "localhost:8888");
        env.execute("Write edits");
    }

    public static void addPipeline(StreamExecutionEnvironment env, String url) {
        DataStream<Edit> edits =
                env.fromSequence(0, 999)
                        .map(i ->
                                new Edit(
                                        Instant.ofEpochSecond(1_706_745_600 + i),
                                        "page-" + i % 4,
                                        i));

        edits.sinkTo(
                DruidSink.<Edit>builder()
                        .url(url)
                        .datasource("page_edits")
                        .column("ts", Instant.class, edit -> edit.time)
                        .column("page", String.class, edit -> edit.page)
                        .column("added", Long.class, edit -> edit.added)
                        .timeColumn("ts")
                        .build());
    }
}
