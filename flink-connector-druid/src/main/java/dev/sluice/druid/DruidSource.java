package dev.sluice.druid;

import dev.sluice.common.converter.FromRowDataConverter;
import dev.sluice.common.source.BoundedSource;
import dev.sluice.common.source.enumerator.SplitDiscoverer;
import dev.sluice.common.source.reader.SplitScanner;
import dev.sluice.druid.source.DruidSourceConfig;
import dev.sluice.druid.source.DruidSplit;
import dev.sluice.druid.source.DruidSplitDiscoverer;
import dev.sluice.druid.source.DruidSplitScanner;
import dev.sluice.druid.source.DruidSplitSerializer;
import dev.sluice.druid.source.ScanSpec;
import org.apache.flink.annotation.Internal;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.lineage.SourceLineageVertex;

/**
 * A bounded, parallel scan of a Druid datasource. Create it with {@link #builder()}.
 *
 * @param <T> the type of the stream elements
 */
@PublicEvolving
public final class DruidSource<T> extends BoundedSource<T, DruidSplit> {
    private static final long serialVersionUID = 1L;

    private final DruidSourceConfig config;
    private final ScanSpec scanSpec;

    @Internal
    public DruidSource(
            DruidSourceConfig config,
            ScanSpec scanSpec,
            FromRowDataConverter<T> converter,
            TypeInformation<T> type) {
        super(type, converter, config.getRetryPolicy());
        this.config = config;
        this.scanSpec = scanSpec;
    }

    public static DruidSourceBuilder builder() {
        return new DruidSourceBuilder();
    }

    @Override
    public SimpleVersionedSerializer<DruidSplit> getSplitSerializer() {
        return new DruidSplitSerializer();
    }

    @Override
    public SourceLineageVertex getLineageVertex() {
        return config.getLineageVertex();
    }

    @Override
    protected SplitDiscoverer<DruidSplit> createSplitDiscoverer() {
        return new DruidSplitDiscoverer(config, scanSpec);
    }

    @Override
    protected SplitScanner<DruidSplit> createSplitScanner() {
        return new DruidSplitScanner(config, scanSpec);
    }
}
