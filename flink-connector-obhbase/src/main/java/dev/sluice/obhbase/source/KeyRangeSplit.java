package dev.sluice.obhbase.source;

import dev.sluice.obhbase.client.KeyRange;
import dev.sluice.obhbase.client.RowKey;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.SourceSplit;

/** A key range and its read offset. */
@Internal
public final class KeyRangeSplit implements SourceSplit {
    /** The {@link #family} of a split that scans all families at once. */
    static final String ALL_FAMILIES = "";

    /** Precedes the first row of a range, since no row has an empty key. */
    static final RowKey START = new RowKey(new byte[0]);

    private static final int MAX_LAST_KEYS = 100;

    final String id;
    final KeyRange range;

    /** The split holds the rows whose first non-empty family is this one. */
    final String family;

    /** Whether the server is known to return keys in order, which hash partitions do not. */
    final boolean ordered;

    /**
     * The last emitted keys, oldest first. An unordered scan resumes after one of them; several are
     * kept because rows may be deleted in the meantime.
     */
    final List<RowKey> lastKeys;

    KeyRangeSplit(
            String id, KeyRange range, String family, boolean ordered, List<RowKey> lastKeys) {
        this.id = id;
        this.range = range;
        this.family = family;
        this.ordered = ordered;
        this.lastKeys = lastKeys;
    }

    @Override
    public String splitId() {
        return id;
    }

    RowKey getLastKey() {
        return lastKeys.get(lastKeys.size() - 1);
    }

    KeyRangeSplit withEmittedKeys(List<RowKey> emitted) {
        List<RowKey> keys = new ArrayList<>(lastKeys);
        keys.addAll(emitted);
        List<RowKey> retained = keys.subList(Math.max(0, keys.size() - MAX_LAST_KEYS), keys.size());
        return new KeyRangeSplit(id, range, family, ordered, List.copyOf(retained));
    }

    @Override
    public String toString() {
        return "split " + id + " " + family + range;
    }
}
