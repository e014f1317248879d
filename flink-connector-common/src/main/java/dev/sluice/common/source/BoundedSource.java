package dev.sluice.common.source;

import dev.sluice.common.client.RetryPolicy;
import dev.sluice.common.converter.FromRowDataConverter;
import dev.sluice.common.source.enumerator.BoundedSplitEnumerator;
import dev.sluice.common.source.enumerator.EnumeratorState;
import dev.sluice.common.source.enumerator.EnumeratorStateSerializer;
import dev.sluice.common.source.enumerator.SplitDiscoverer;
import dev.sluice.common.source.reader.BoundedSourceReader;
import dev.sluice.common.source.reader.SplitScanner;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.java.typeutils.ResultTypeQueryable;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.lineage.LineageVertexProvider;

/**
 * A bounded source. A connector supplies the discovery, the scanner and the serializer of its
 * splits.
 *
 * @param <T> the type of the stream elements
 * @param <S> the split, which includes its read offset
 */
@Internal
public abstract class BoundedSource<T, S extends SourceSplit>
        implements Source<T, S, EnumeratorState<S>>, ResultTypeQueryable<T>, LineageVertexProvider {
    private static final long serialVersionUID = 1L;

    private final TypeInformation<T> producedType;
    private final FromRowDataConverter<T> converter;
    private final RetryPolicy retryPolicy;

    protected BoundedSource(
            TypeInformation<T> producedType,
            FromRowDataConverter<T> converter,
            RetryPolicy retryPolicy) {
        this.converter = converter;
        this.producedType = producedType;
        this.retryPolicy = retryPolicy;
    }

    protected abstract SplitDiscoverer<S> createSplitDiscoverer();

    /** Must not block: the scanner connects when its first split is opened. */
    protected abstract SplitScanner<S> createSplitScanner();

    @Override
    public Boundedness getBoundedness() {
        return Boundedness.BOUNDED;
    }

    @Override
    public SourceReader<T, S> createReader(SourceReaderContext context) {
        return new BoundedSourceReader<>(
                createSplitScanner(), split -> converter, retryPolicy, context);
    }

    @Override
    public final SplitEnumerator<S, EnumeratorState<S>> createEnumerator(
            SplitEnumeratorContext<S> context) {
        return restoreEnumerator(context, EnumeratorState.createInitial());
    }

    @Override
    public SplitEnumerator<S, EnumeratorState<S>> restoreEnumerator(
            SplitEnumeratorContext<S> context, EnumeratorState<S> state) {
        return new BoundedSplitEnumerator<>(context, createSplitDiscoverer(), retryPolicy, state);
    }

    @Override
    public final SimpleVersionedSerializer<EnumeratorState<S>> getEnumeratorCheckpointSerializer() {
        return new EnumeratorStateSerializer<>(getSplitSerializer());
    }

    @Override
    public final TypeInformation<T> getProducedType() {
        return producedType;
    }
}
