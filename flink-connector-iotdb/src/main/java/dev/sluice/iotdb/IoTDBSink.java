package dev.sluice.iotdb;

import dev.sluice.common.converter.ToRowDataConverter;
import dev.sluice.common.lineage.LineageVertices;
import dev.sluice.common.sink.CompatibleSink;
import dev.sluice.common.sink.writer.KeyPartitioning;
import dev.sluice.common.sink.writer.WriterConfig;
import dev.sluice.iotdb.schema.DeviceCache;
import dev.sluice.iotdb.schema.DeviceLayout;
import dev.sluice.iotdb.schema.KeyColumn;
import dev.sluice.iotdb.sink.IoTDBSinkBackend;
import dev.sluice.iotdb.sink.IoTDBSinkConfig;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.streaming.api.connector.sink2.SupportsPreWriteTopology;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.lineage.LineageVertex;
import org.apache.flink.streaming.api.lineage.LineageVertexProvider;

/**
 * Writes to IoTDB. With a time column, writes are idempotent, so each row is stored exactly once.
 *
 * @param <T> the type of the stream elements
 */
@PublicEvolving
public final class IoTDBSink<T>
        implements CompatibleSink<T>, SupportsPreWriteTopology<T>, LineageVertexProvider {
    private static final long serialVersionUID = 1L;

    private final IoTDBSinkConfig config;
    private final WriterConfig writerConfig;
    private final ToRowDataConverter<T> converter;
    private final boolean shuffleByDevice;

    IoTDBSink(
            IoTDBSinkConfig config,
            WriterConfig writerConfig,
            ToRowDataConverter<T> converter,
            boolean shuffleByDevice) {
        this.config = config;
        this.writerConfig = writerConfig;
        this.converter = converter;
        this.shuffleByDevice = shuffleByDevice;
    }

    public static <T> IoTDBSinkBuilder<T> builder() {
        return new IoTDBSinkBuilder<>();
    }

    @Override
    public SinkWriter<T> createWriter(WriterInitContext context) throws IOException {
        return IoTDBSinkBackend.openWriter(config, converter, writerConfig, context);
    }

    @Override
    public DataStream<T> addPreWriteTopology(DataStream<T> input) {
        DeviceLayout layout = config.getTable().getLayout();
        DeviceCache devices = new DeviceCache(layout);
        List<String> keys =
                layout.getKeyColumns().stream()
                        .map(KeyColumn::getName)
                        .collect(Collectors.toList());
        return shuffleByDevice
                ? KeyPartitioning.partitionByKey(
                        input, converter, keys, row -> devices.getDevice(row).hashCode())
                : input;
    }

    @Override
    public LineageVertex getLineageVertex() {
        return LineageVertices.forSink(
                config.getConnection().getLineageNamespace(),
                config.getTable().getLayout().toString());
    }
}
