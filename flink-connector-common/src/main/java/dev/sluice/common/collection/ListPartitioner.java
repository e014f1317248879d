package dev.sluice.common.collection;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.apache.flink.annotation.Internal;

/**
 * Splits a list into consecutive groups, each as long as the limits allow. An item that exceeds a
 * limit by itself forms its own group.
 */
@Internal
public final class ListPartitioner<T> {
    private final List<ToLongFunction<T>> weighers = new ArrayList<>();
    private final List<Long> maxWeights = new ArrayList<>();
    private Function<T, Object> keyFunction = item -> true;

    /** Splits {@code items} into groups of at most {@code maxSize} items. */
    public static <T> List<List<T>> partitionBySize(List<T> items, int maxSize) {
        return new ListPartitioner<T>().withLimit(item -> 1, maxSize).partition(items);
    }

    /** Limits the sum of {@code weigher} over each group to {@code maxWeight}. */
    public ListPartitioner<T> withLimit(ToLongFunction<T> weigher, long maxWeight) {
        weighers.add(weigher);
        maxWeights.add(maxWeight);
        return this;
    }

    /** Also starts a new group wherever the result of {@code keyFunction} changes. */
    public ListPartitioner<T> withKey(Function<T, Object> keyFunction) {
        this.keyFunction = keyFunction;
        return this;
    }

    public List<List<T>> partition(List<T> items) {
        List<List<T>> groups = new ArrayList<>();
        for (int start = 0; start < items.size(); ) {
            int end = findGroupEnd(items, start);
            groups.add(List.copyOf(items.subList(start, end)));
            start = end;
        }
        return groups;
    }

    private int findGroupEnd(List<T> items, int start) {
        Object key = keyFunction.apply(items.get(start));
        long[] weights = new long[weighers.size()];
        for (int end = start; end < items.size(); end++) {
            boolean fits = key.equals(keyFunction.apply(items.get(end)));
            for (int i = 0; i < weights.length; i++) {
                weights[i] += weighers.get(i).applyAsLong(items.get(end));
                fits &= weights[i] <= maxWeights.get(i);
            }
            if (!fits && end > start) {
                return end;
            }
        }
        return items.size();
    }
}
