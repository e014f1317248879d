package dev.sluice.common.source.reader;

import java.io.IOException;
import java.util.Set;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** A cursor over a page. It returns itself as each record, which saves a wrapper for each row. */
final class PageRecords<S> implements RecordsWithSplitIds<PageRecords<S>> {
    private final Page<S> page;
    private @Nullable String splitId;
    private int nextIndex;

    PageRecords(String splitId, Page<S> page) {
        this.splitId = splitId;
        this.page = page;
    }

    @Override
    public @Nullable String nextSplit() {
        String nextSplitId = splitId;
        splitId = null;
        return nextSplitId;
    }

    @Override
    public @Nullable PageRecords<S> nextRecordFromSplit() {
        return nextIndex < page.getRowCount() ? this : null;
    }

    @Override
    public Set<String> finishedSplits() {
        return Set.of();
    }

    long getSizeInBytes() {
        return page.getSizeInBytes();
    }

    RowData takeRow() throws IOException {
        return page.getRow(nextIndex++);
    }

    S getRemainingSplit() {
        return page.getRemainingSplit(nextIndex);
    }
}
