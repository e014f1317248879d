package dev.sluice.iotdb.query;

import dev.sluice.common.converter.InstantRange;
import dev.sluice.iotdb.client.Precision;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.schema.DeviceLayout;
import dev.sluice.iotdb.schema.TimeRange;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The pushed filters. Times and devices are exact. Value conditions may accept extra rows, but
 * never one in which all their columns are NULL.
 */
@Internal
public final class RowFilter implements Serializable {
    private static final long serialVersionUID = 1L;

    public static final RowFilter ALL = new RowFilter(InstantRange.ALL);

    private InstantRange timeBounds;
    private final HashMap<Integer, HashSet<String>> keyValues = new HashMap<>();
    private final HashMap<Integer, String> keyPrefixes = new HashMap<>();
    private final ArrayList<String> valueConditions = new ArrayList<>();

    private RowFilter(InstantRange timeBounds) {
        this.timeBounds = timeBounds;
    }

    public RowFilter withTimeBounds(InstantRange bounds) {
        RowFilter narrowed = copy();
        narrowed.timeBounds = timeBounds.intersect(bounds);
        return narrowed;
    }

    /** {@code key} is an index into the layout's key columns. */
    public RowFilter withKeyIn(int key, Set<String> values) {
        RowFilter narrowed = copy();
        HashSet<String> allowed = new HashSet<>(values);
        allowed.retainAll(keyValues.getOrDefault(key, allowed));
        narrowed.keyValues.put(key, allowed);
        return narrowed;
    }

    /** Replaces an earlier prefix of the key, so the caller must still apply both. */
    public RowFilter withKeyPrefix(int key, String prefix) {
        RowFilter narrowed = copy();
        narrowed.keyPrefixes.put(key, prefix);
        return narrowed;
    }

    public RowFilter withValueCondition(String sql) {
        RowFilter narrowed = copy();
        narrowed.valueConditions.add(sql);
        return narrowed;
    }

    public InstantRange getTimeBounds() {
        return timeBounds;
    }

    public TimeRange getTimeRange(Precision server) {
        return TimeRange.fromInstants(timeBounds, server);
    }

    public List<String> getValueConditions() {
        return Collections.unmodifiableList(valueConditions);
    }

    /** Returns the allowed values of {@code key}, or empty if it is unrestricted. */
    public Optional<Set<String>> findKeyValues(int key) {
        return Optional.ofNullable(keyValues.get(key));
    }

    public boolean accepts(Device device, DeviceLayout layout) {
        if (keyValues.isEmpty() && keyPrefixes.isEmpty()) {
            return true;
        }
        List<@Nullable String> values = layout.findKeyValues(device).orElseThrow();
        for (int key = 0; key < values.size(); key++) {
            String value = values.get(key);
            Set<String> allowed = keyValues.get(key);
            String prefix = keyPrefixes.get(key);
            if ((allowed != null && !allowed.contains(value))
                    || (prefix != null && (value == null || !value.startsWith(prefix)))) {
                return false;
            }
        }
        return true;
    }

    private RowFilter copy() {
        RowFilter copy = new RowFilter(timeBounds);
        copy.keyValues.putAll(keyValues);
        copy.keyPrefixes.putAll(keyPrefixes);
        copy.valueConditions.addAll(valueConditions);
        return copy;
    }
}
