package dev.sluice.common.source.reader;

import dev.sluice.common.client.RetryPolicy;
import dev.sluice.common.converter.FromRowDataConverter;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.connector.base.source.reader.SingleThreadMultiplexSourceReaderBase;

/**
 * Requests one split at a time. A checkpoint stores what remains of it after the last emitted row.
 */
@Internal
public final class BoundedSourceReader<S extends SourceSplit, T>
        extends SingleThreadMultiplexSourceReaderBase<PageRecords<S>, T, S, SplitState<S, T>> {
    private final PageSplitReader<S> splitReader;
    private final Function<S, FromRowDataConverter<T>> converterProvider;

    /**
     * Creates a reader.
     *
     * @param scanner must not connect before its first split is opened
     * @param converterProvider returns the converter for the rows of a split
     */
    public BoundedSourceReader(
            SplitScanner<S> scanner,
            Function<S, FromRowDataConverter<T>> converterProvider,
            RetryPolicy retryPolicy,
            SourceReaderContext context) {
        this(
                new PageSplitReader<>(
                        scanner, retryPolicy, context.metricGroup().counter("numRetries")),
                converterProvider,
                context);
    }

    private BoundedSourceReader(
            PageSplitReader<S> splitReader,
            Function<S, FromRowDataConverter<T>> converterProvider,
            SourceReaderContext context) {
        super(
                () -> splitReader,
                new PageRecordEmitter<>(
                        context.metricGroup().getIOMetricGroup().getNumBytesInCounter()),
                context.getConfiguration(),
                context);
        this.splitReader = splitReader;
        this.converterProvider = converterProvider;
    }

    @Override
    public void start() {
        requestSplitIfIdle();
    }

    @Override
    protected void onSplitFinished(Map<String, SplitState<S, T>> finishedSplits) {
        requestSplitIfIdle();
    }

    @Override
    protected SplitState<S, T> initializedState(S split) {
        return new SplitState<>(split, converterProvider.apply(split));
    }

    @Override
    protected S toSplitType(String splitId, SplitState<S, T> state) {
        return state.toSplit();
    }

    @Override
    public void close() throws Exception {
        try {
            splitReader.abort();
        } finally {
            super.close();
        }
    }

    private void requestSplitIfIdle() {
        if (getNumberOfCurrentlyAssignedSplits() == 0) {
            context.sendSplitRequest();
        }
    }
}
