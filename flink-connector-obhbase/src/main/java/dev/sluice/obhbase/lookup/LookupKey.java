package dev.sluice.obhbase.lookup;

import dev.sluice.obhbase.client.RowKey;
import java.util.Arrays;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** A row key, and the values that the join columns must have in that row. */
@Internal
public final class LookupKey {
    final RowKey rowKey;
    private final @Nullable Object[] values;

    LookupKey(RowKey rowKey, @Nullable Object[] values) {
        this.rowKey = rowKey;
        this.values = values;
    }

    boolean hasValues(@Nullable Object[] others) {
        return Arrays.deepEquals(values, others);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LookupKey && ((LookupKey) other).hasValues(values);
    }

    @Override
    public int hashCode() {
        return rowKey.hashCode();
    }
}
