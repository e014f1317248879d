package dev.sluice.common.lookup;

import dev.sluice.common.client.RetriableException;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/**
 * A connector's part of a lookup join.
 *
 * @param <K> an immutable key with {@code equals}
 */
@Internal
public interface LookupBackend<K> extends Serializable {

    /**
     * Copies the key out of a row of the join's key columns, none of which is NULL. Returns null
     * for a key that no stored row can have.
     */
    @Nullable K extractKey(RowData keyColumns);

    /** Returns null if a key column is NULL, which equals no value in SQL. */
    default @Nullable K extractKeyUnlessNull(RowData keyColumns) {
        for (int i = 0; i < keyColumns.getArity(); i++) {
            if (keyColumns.isNullAt(i)) {
                return null;
            }
        }
        return extractKey(keyColumns);
    }

    /** Must not block: the client connects when it is first used. */
    Client<K> createClient();

    /** Fetches rows for one thread. */
    interface Client<K> extends Closeable {

        /**
         * Returns the rows of each key that has any. Retried after a {@link RetriableException}.
         */
        Map<K, List<RowData>> fetch(Set<K> keys) throws IOException;

        /** Called from the task thread, after a running fetch has been interrupted. */
        @Override
        void close() throws IOException;
    }
}
