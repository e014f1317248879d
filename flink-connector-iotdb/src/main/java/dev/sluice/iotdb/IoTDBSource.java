package dev.sluice.iotdb;

import static java.util.Objects.requireNonNull;

import dev.sluice.common.lineage.LineageVertices;
import dev.sluice.common.source.enumerator.BoundedSplitEnumerator;
import dev.sluice.common.source.enumerator.EnumeratorState;
import dev.sluice.common.source.enumerator.EnumeratorStateSerializer;
import dev.sluice.common.source.reader.BoundedSourceReader;
import dev.sluice.iotdb.client.IoTDBConnectionConfig;
import dev.sluice.iotdb.source.bounded.AbstractScan;
import dev.sluice.iotdb.source.bounded.BoundedSourceConfig;
import dev.sluice.iotdb.source.bounded.IoTDBSplitDiscoverer;
import dev.sluice.iotdb.source.bounded.IoTDBSplitScanner;
import dev.sluice.iotdb.source.continuous.BucketSplitEnumerator;
import dev.sluice.iotdb.source.continuous.ContinuousSourceConfig;
import dev.sluice.iotdb.source.continuous.ContinuousSourceReader;
import dev.sluice.iotdb.source.split.IoTDBSplit;
import dev.sluice.iotdb.source.split.IoTDBSplitSerializer;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.java.typeutils.ResultTypeQueryable;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.lineage.LineageDataset;
import org.apache.flink.streaming.api.lineage.LineageVertex;
import org.apache.flink.streaming.api.lineage.LineageVertexProvider;
import org.apache.flink.streaming.api.lineage.SourceLineageVertex;
import org.jspecify.annotations.Nullable;

/**
 * Reads from IoTDB in parallel, and emits each row once across restores and rescaling.
 *
 * <p>Use it with {@code WatermarkStrategy.noWatermarks()}: it reads device by device, so other
 * strategies would make rows late. A continuous source emits its own timestamps and watermarks.
 *
 * @param <T> the type of the stream elements
 */
@PublicEvolving
public final class IoTDBSource<T>
        implements Source<T, IoTDBSplit, EnumeratorState<IoTDBSplit>>,
                ResultTypeQueryable<T>,
                LineageVertexProvider {
    private static final long serialVersionUID = 1L;

    // Exactly one of the two configs is set.
    private final @Nullable BoundedSourceConfig<T> boundedConfig;
    private final @Nullable ContinuousSourceConfig<T> continuousConfig;
    private final TypeInformation<T> producedType;

    IoTDBSource(
            @Nullable BoundedSourceConfig<T> boundedConfig,
            @Nullable ContinuousSourceConfig<T> continuousConfig,
            TypeInformation<T> producedType) {
        this.boundedConfig = boundedConfig;
        this.continuousConfig = continuousConfig;
        this.producedType = producedType;
    }

    public static IoTDBSourceBuilder builder() {
        return new IoTDBSourceBuilder();
    }

    @Override
    public Boundedness getBoundedness() {
        return boundedConfig == null ? Boundedness.CONTINUOUS_UNBOUNDED : Boundedness.BOUNDED;
    }

    @Override
    public SourceReader<T, IoTDBSplit> createReader(SourceReaderContext context) throws Exception {
        return boundedConfig == null
                ? new ContinuousSourceReader<>(requireNonNull(continuousConfig), context)
                : new BoundedSourceReader<>(
                        new IoTDBSplitScanner(boundedConfig),
                        boundedConfig::getConverter,
                        boundedConfig.getRetryPolicy(),
                        context);
    }

    @Override
    public SplitEnumerator<IoTDBSplit, EnumeratorState<IoTDBSplit>> createEnumerator(
            SplitEnumeratorContext<IoTDBSplit> context) throws Exception {
        return restoreEnumerator(
                context,
                boundedConfig == null
                        ? BucketSplitEnumerator.createInitialState()
                        : EnumeratorState.createInitial());
    }

    @Override
    public SplitEnumerator<IoTDBSplit, EnumeratorState<IoTDBSplit>> restoreEnumerator(
            SplitEnumeratorContext<IoTDBSplit> context, EnumeratorState<IoTDBSplit> state)
            throws Exception {
        return boundedConfig == null
                ? new BucketSplitEnumerator(context, state.getSplits())
                : new BoundedSplitEnumerator<>(
                        context,
                        new IoTDBSplitDiscoverer(boundedConfig),
                        boundedConfig.getRetryPolicy(),
                        state);
    }

    @Override
    public SimpleVersionedSerializer<IoTDBSplit> getSplitSerializer() {
        return new IoTDBSplitSerializer();
    }

    @Override
    public SimpleVersionedSerializer<EnumeratorState<IoTDBSplit>>
            getEnumeratorCheckpointSerializer() {
        return new EnumeratorStateSerializer<>(getSplitSerializer());
    }

    @Override
    public TypeInformation<T> getProducedType() {
        return producedType;
    }

    @Override
    public LineageVertex getLineageVertex() {
        if (boundedConfig == null) {
            ContinuousSourceConfig<T> config = requireNonNull(continuousConfig);
            return createVertex(config.getConnection(), config.getDatasetName());
        }
        List<LineageDataset> datasets = new ArrayList<>();
        for (AbstractScan scan : boundedConfig.getScans()) {
            datasets.addAll(createVertex(scan.getConnection(), scan.getDatasetName()).datasets());
        }
        return new SourceLineageVertex() {
            @Override
            public Boundedness boundedness() {
                return Boundedness.BOUNDED;
            }

            @Override
            public List<LineageDataset> datasets() {
                return datasets;
            }
        };
    }

    private LineageVertex createVertex(IoTDBConnectionConfig connection, String datasetName) {
        return LineageVertices.forSource(
                connection.getLineageNamespace(), List.of(datasetName), getBoundedness());
    }
}
