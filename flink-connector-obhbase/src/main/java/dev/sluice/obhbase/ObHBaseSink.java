package dev.sluice.obhbase;

import dev.sluice.common.converter.ToRowDataConverter;
import dev.sluice.common.lineage.LineageVertices;
import dev.sluice.common.sink.CompatibleSink;
import dev.sluice.common.sink.writer.KeyOrderedSinkWriter;
import dev.sluice.common.sink.writer.KeyPartitioning;
import dev.sluice.obhbase.converter.MutationConverter;
import dev.sluice.obhbase.sink.ObHBaseSinkBackend;
import dev.sluice.obhbase.sink.ObHBaseSinkConfig;
import dev.sluice.obhbase.sink.ShuffleMode;
import java.io.IOException;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.streaming.api.connector.sink2.SupportsPreWriteTopology;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.lineage.LineageVertex;
import org.apache.flink.streaming.api.lineage.LineageVertexProvider;

/**
 * Writes rows and changelogs at least once, in order for each key.
 *
 * @param <T> the type of the stream elements
 */
@PublicEvolving
public final class ObHBaseSink<T>
        implements CompatibleSink<T>, SupportsPreWriteTopology<T>, LineageVertexProvider {
    private static final long serialVersionUID = 1L;

    private final ObHBaseSinkConfig config;
    private final ToRowDataConverter<T> rowConverter;
    private final ShuffleMode shuffleMode;

    ObHBaseSink(
            ObHBaseSinkConfig config, ToRowDataConverter<T> rowConverter, ShuffleMode shuffleMode) {
        this.config = config;
        this.rowConverter = rowConverter;
        this.shuffleMode = shuffleMode;
    }

    /** Returns a builder for this sink. */
    public static <T> ObHBaseSinkBuilder<T> builder() {
        return new ObHBaseSinkBuilder<>();
    }

    @Override
    public SinkWriter<T> createWriter(WriterInitContext context) throws IOException {
        return KeyOrderedSinkWriter.open(
                rowConverter, new ObHBaseSinkBackend(config), config.getWriterConfig(), context);
    }

    @Override
    public DataStream<T> addPreWriteTopology(DataStream<T> input) {
        if (shuffleMode == ShuffleMode.NEVER
                || (shuffleMode == ShuffleMode.IF_PARALLEL && input.getParallelism() == 1)) {
            return input;
        }
        MutationConverter converter = config.getConverter();
        return KeyPartitioning.partitionByKey(
                input,
                rowConverter,
                converter.getKeyColumns(),
                row -> converter.extractKey(row).hashCode());
    }

    @Override
    public LineageVertex getLineageVertex() {
        return LineageVertices.forSink(config.getConnectionFactory().getUri(), config.getTable());
    }
}
