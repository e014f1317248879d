package dev.sluice.obhbase;

import dev.sluice.common.client.RetryPolicy;
import dev.sluice.common.converter.FromRowDataConverter;
import dev.sluice.common.lineage.LineageVertices;
import dev.sluice.common.source.BoundedSource;
import dev.sluice.common.source.enumerator.SplitDiscoverer;
import dev.sluice.common.source.reader.SplitScanner;
import dev.sluice.obhbase.source.KeyRangeSplit;
import dev.sluice.obhbase.source.KeyRangeSplitDiscoverer;
import dev.sluice.obhbase.source.KeyRangeSplitScanner;
import dev.sluice.obhbase.source.KeyRangeSplitSerializer;
import dev.sluice.obhbase.source.ObHBaseSourceConfig;
import java.util.List;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.lineage.LineageVertex;

/**
 * Scans a table once, in parallel key ranges.
 *
 * @param <T> the type of the stream elements
 */
@PublicEvolving
public final class ObHBaseSource<T> extends BoundedSource<T, KeyRangeSplit> {
    private static final long serialVersionUID = 1L;

    private final ObHBaseSourceConfig config;

    ObHBaseSource(
            ObHBaseSourceConfig config,
            FromRowDataConverter<T> output,
            TypeInformation<T> type,
            RetryPolicy retryPolicy) {
        super(type, output, retryPolicy);
        this.config = config;
    }

    /** Returns a builder for this source. */
    public static ObHBaseSourceBuilder builder() {
        return new ObHBaseSourceBuilder();
    }

    @Override
    public SimpleVersionedSerializer<KeyRangeSplit> getSplitSerializer() {
        return new KeyRangeSplitSerializer();
    }

    @Override
    public LineageVertex getLineageVertex() {
        return LineageVertices.forSource(
                config.getConnectionFactory().getUri(),
                List.of(config.getTable()),
                getBoundedness());
    }

    @Override
    protected SplitDiscoverer<KeyRangeSplit> createSplitDiscoverer() {
        return new KeyRangeSplitDiscoverer(config);
    }

    @Override
    protected SplitScanner<KeyRangeSplit> createSplitScanner() {
        return new KeyRangeSplitScanner(config);
    }
}
