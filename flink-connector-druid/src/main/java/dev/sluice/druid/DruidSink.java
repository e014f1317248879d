package dev.sluice.druid;

import static java.util.Objects.requireNonNull;

import dev.sluice.common.converter.ToRowDataConverter;
import dev.sluice.common.sink.CompatibleSink;
import dev.sluice.druid.sink.CommitConfig;
import dev.sluice.druid.sink.DruidSinkConfig;
import dev.sluice.druid.sink.committable.CommittableAggregatorOperator;
import dev.sluice.druid.sink.committable.DruidCommittable;
import dev.sluice.druid.sink.committable.DruidCommittableSerializer;
import dev.sluice.druid.sink.committable.DruidWriteResult;
import dev.sluice.druid.sink.committable.DruidWriteResultSerializer;
import dev.sluice.druid.sink.committer.DruidCommitter;
import dev.sluice.druid.sink.writer.DruidSinkWriter;
import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessageTypeInfo;
import org.apache.flink.streaming.api.connector.sink2.SupportsPreCommitTopology;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.lineage.LineageVertex;
import org.apache.flink.streaming.api.lineage.LineageVertexProvider;
import org.jspecify.annotations.Nullable;

/**
 * Appends rows to Druid datasources exactly once. Create it with {@link #builder()}.
 *
 * @param <T> the type of the stream elements
 */
@PublicEvolving
public final class DruidSink<T>
        implements CompatibleSink<T>,
                SupportsCommitter<DruidCommittable>,
                SupportsPreCommitTopology<DruidWriteResult, DruidCommittable>,
                LineageVertexProvider {
    private static final long serialVersionUID = 1L;

    private final DruidSinkConfig config;
    private final ToRowDataConverter<T> converter;

    /** Set while Flink builds the job graph, the only time that a sink can inspect its job. */
    private @Nullable CommitConfig commitConfig;

    @Internal
    public DruidSink(DruidSinkConfig config, ToRowDataConverter<T> converter) {
        this.config = config;
        this.converter = converter;
    }

    public static <T> DruidSinkBuilder<T> builder() {
        return new DruidSinkBuilder<>();
    }

    @Override
    public SinkWriter<T> createWriter(WriterInitContext context) throws IOException {
        return new DruidSinkWriter<>(config, requireNonNull(commitConfig), converter, context);
    }

    @Override
    public DataStream<CommittableMessage<DruidCommittable>> addPreCommitTopology(
            DataStream<CommittableMessage<DruidWriteResult>> writeResults) {
        commitConfig = new CommitConfig(config, writeResults);
        SingleOutputStreamOperator<CommittableMessage<DruidCommittable>> committables =
                writeResults
                        .global()
                        .transform(
                                "Commit planner",
                                CommittableMessageTypeInfo.of(DruidCommittableSerializer::new),
                                new CommittableAggregatorOperator(config, commitConfig))
                        .forceNonParallel();
        // Flink rejects a uid here unless the sink has one, which becomes its prefix.
        if (getWriterTransformation(writeResults.getTransformation()).getUid() != null) {
            committables.uid("planner");
        }
        return committables.global();
    }

    @Override
    public Committer<DruidCommittable> createCommitter(CommitterInitContext context) {
        return new DruidCommitter(config, requireNonNull(commitConfig), context);
    }

    @Override
    public SimpleVersionedSerializer<DruidWriteResult> getWriteResultSerializer() {
        return new DruidWriteResultSerializer();
    }

    @Override
    public SimpleVersionedSerializer<DruidCommittable> getCommittableSerializer() {
        return new DruidCommittableSerializer();
    }

    @Override
    public LineageVertex getLineageVertex() {
        return config.getLineageVertex();
    }

    /** Skips the partitioning step that Flink may insert after the writer. */
    private static Transformation<?> getWriterTransformation(Transformation<?> output) {
        Transformation<?> input = output.getInputs().get(0);
        return input.getOutputType() instanceof CommittableMessageTypeInfo ? input : output;
    }
}
