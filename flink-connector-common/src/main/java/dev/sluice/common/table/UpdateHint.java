package dev.sluice.common.table;

import org.apache.flink.annotation.Internal;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.types.RowKind;

/**
 * What the planner's calls to {@code getChangelogMode} suggest about a sink's input.
 *
 * <p>It may select a shuffle, but never what is written: Flink 2.1 and later also call with {@link
 * ChangelogMode#all()} for insert-only input, and a compiled plan makes no call. The shuffle that
 * each value selects must not change between releases, because Flink derives operator ids from the
 * chaining and could not restore a savepoint otherwise.
 */
@Internal
public enum UpdateHint {
    /** There was no call, as in a compiled plan. */
    UNKNOWN,
    /** Every call had insert-only input. */
    INSERT_ONLY,
    /** At least one call had updates or deletes. */
    MAY_UPDATE;

    /** Returns the hint after a further call with {@code requestedMode}. */
    public UpdateHint merge(ChangelogMode requestedMode) {
        return this != MAY_UPDATE && requestedMode.containsOnly(RowKind.INSERT)
                ? INSERT_ONLY
                : MAY_UPDATE;
    }
}
