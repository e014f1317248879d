package dev.sluice.common.source.reader;

import java.io.IOException;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.connector.base.source.reader.RecordEmitter;
import org.apache.flink.metrics.Counter;

/** Converts and emits the next row of a page. */
final class PageRecordEmitter<S, T> implements RecordEmitter<PageRecords<S>, T, SplitState<S, T>> {
    private final Counter numBytesIn;

    PageRecordEmitter(Counter numBytesIn) {
        this.numBytesIn = numBytesIn;
    }

    @Override
    public void emitRecord(PageRecords<S> page, SourceOutput<T> output, SplitState<S, T> state)
            throws IOException {
        if (state.currentPage != page) {
            state.currentPage = page;
            numBytesIn.inc(page.getSizeInBytes());
        }
        output.collect(state.converter.fromRowData(page.takeRow()));
    }
}
