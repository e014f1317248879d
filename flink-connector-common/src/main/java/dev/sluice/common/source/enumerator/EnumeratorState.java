package dev.sluice.common.source.enumerator;

import java.util.Collection;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Unassigned splits, and the cursor at which discovery continues. Discovering splits in rounds
 * bounds the JobManager's memory and the checkpoint size.
 */
@Internal
public final class EnumeratorState<S> {
    private final List<S> splits;
    private final @Nullable String cursor;

    /** If {@code cursor} is null, there are no further splits. */
    public EnumeratorState(Collection<S> splits, @Nullable String cursor) {
        this.splits = List.copyOf(splits);
        this.cursor = cursor;
    }

    public static <S> EnumeratorState<S> createInitial() {
        return new EnumeratorState<>(List.of(), "");
    }

    public static <S> EnumeratorState<S> ofFinalSplits(Collection<S> splits) {
        return new EnumeratorState<>(splits, null);
    }

    public List<S> getSplits() {
        return splits;
    }

    public @Nullable String getCursor() {
        return cursor;
    }
}
