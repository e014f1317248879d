package dev.sluice.common.source.reader;

import dev.sluice.common.converter.FromRowDataConverter;
import org.jspecify.annotations.Nullable;

/** How far a split has been emitted. */
final class SplitState<S, T> {
    final S assignedSplit;
    final FromRowDataConverter<T> converter;

    /** Null until the first row is emitted. */
    @Nullable PageRecords<S> currentPage;

    SplitState(S assignedSplit, FromRowDataConverter<T> converter) {
        this.assignedSplit = assignedSplit;
        this.converter = converter;
    }

    S toSplit() {
        return currentPage == null ? assignedSplit : currentPage.getRemainingSplit();
    }
}
