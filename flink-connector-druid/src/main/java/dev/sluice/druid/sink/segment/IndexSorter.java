package dev.sluice.druid.sink.segment;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/**
 * Sorts item indexes by keys of any length. It sorts longs that combine one key digit and the
 * index, and proceeds to the next digit only for ties.
 */
final class IndexSorter {
    static final int DIGIT_BITS = 36;
    private static final int ITEM_BITS = Long.SIZE - 1 - DIGIT_BITS;
    private static final long ITEM_MASK = (1L << ITEM_BITS) - 1;

    /** Returns a digit of an item's key; level 0 is the most significant. */
    @FunctionalInterface
    interface DigitExtractor {
        long getDigit(int item, int level);
    }

    private IndexSorter() {}

    /** Returns the indexes in key order. The sort is stable. */
    static int[] sortIndexes(int count, int levels, DigitExtractor digits) {
        long[] keys = new long[count];
        Arrays.setAll(keys, item -> item);
        Deque<int[]> ties = new ArrayDeque<>();
        ties.push(new int[] {0, count, 0});
        while (!ties.isEmpty()) {
            int[] range = ties.pop();
            int level = range[2];
            for (int i = range[0]; i < range[1]; i++) {
                int item = (int) (keys[i] & ITEM_MASK);
                keys[i] = (digits.getDigit(item, level) << ITEM_BITS) | item;
            }
            Arrays.sort(keys, range[0], range[1]);
            for (int from = range[0], to; level + 1 < levels && from < range[1]; from = to) {
                to = from + 1;
                while (to < range[1] && keys[to] >>> ITEM_BITS == keys[from] >>> ITEM_BITS) {
                    to++;
                }
                if (to - from > 1) {
                    ties.push(new int[] {from, to, level + 1});
                }
            }
        }
        int[] order = new int[count];
        Arrays.setAll(order, i -> (int) (keys[i] & ITEM_MASK));
        return order;
    }
}
