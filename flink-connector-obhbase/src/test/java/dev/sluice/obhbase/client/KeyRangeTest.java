package dev.sluice.obhbase.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SortedSet;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Operations on ranges agree with the same operations on sets of keys. */
class KeyRangeTest {
    private static final List<byte[]> KEYS = createKeys();
    private final Random random = new Random(4);

    @Test
    void testUnionIntersectionAndSplitPreserveKeys() {
        for (int round = 0; round < 500; round++) {
            List<KeyRange> left =
                    List.of(createRandomRange(), createRandomRange(), createRandomRange());
            List<KeyRange> right = List.of(createRandomRange(), createRandomRange());
            SortedSet<byte[]> splitKeys = new TreeSet<>(Arrays::compareUnsigned);
            splitKeys.addAll(List.of(pickRandomKey(), pickRandomKey(), pickRandomKey()));
            List<KeyRange> subranges =
                    KeyRange.union(left).stream()
                            .flatMap(range -> range.splitAt(splitKeys).stream())
                            .toList();
            List<KeyRange> intersection = KeyRange.intersect(left, right);

            for (byte[] key : KEYS) {
                long expectedCount = Math.min(1, countRangesContaining(left, key));
                assertThat(countRangesContaining(subranges, key))
                        .as("%s", left)
                        .isEqualTo(expectedCount);
                assertThat(countRangesContaining(intersection, key))
                        .isEqualTo(Math.min(expectedCount, countRangesContaining(right, key)));
            }
        }
    }

    @Test
    void testPrefixRangeContainsKeysWithThePrefix() {
        for (byte[] prefix : KEYS) {
            for (byte[] key : KEYS) {
                boolean starts =
                        key.length >= prefix.length
                                && Arrays.equals(Arrays.copyOf(key, prefix.length), prefix);
                assertThat(countRangesContaining(List.of(KeyRange.ofPrefix(prefix)), key))
                        .isEqualTo(starts ? 1 : 0);
            }
        }
    }

    private static long countRangesContaining(List<KeyRange> ranges, byte[] key) {
        return ranges.stream()
                .filter(range -> Arrays.compareUnsigned(range.getStart(), key) <= 0)
                .filter(range ->
                        range.getStop().length == 0
                                || Arrays.compareUnsigned(key, range.getStop()) < 0)
                .count();
    }

    private KeyRange createRandomRange() {
        return new KeyRange(pickRandomKey(), pickRandomKey());
    }

    private byte[] pickRandomKey() {
        return KEYS.get(random.nextInt(KEYS.size()));
    }

    private static List<byte[]> createKeys() {
        byte[] alphabet = {0, 127, -128, -1};
        List<byte[]> keys = new ArrayList<>(List.<byte[]>of(new byte[0]));
        for (byte first : alphabet) {
            keys.add(new byte[] {first});
            for (byte second : alphabet) {
                keys.add(new byte[] {first, second});
            }
        }
        return keys;
    }
}
