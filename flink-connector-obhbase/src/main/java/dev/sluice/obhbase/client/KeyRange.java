package dev.sluice.obhbase.client;

import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.SortedSet;
import org.apache.flink.annotation.Internal;
import org.apache.hadoop.hbase.util.Bytes;

/** Row keys from an inclusive start to an exclusive stop. An empty stop is unbounded. */
@Internal
public final class KeyRange implements Serializable {
    private static final long serialVersionUID = 1L;

    public static final KeyRange ALL = new KeyRange(new byte[0], new byte[0]);

    private final byte[] start;
    private final byte[] stop;

    public KeyRange(byte[] start, byte[] stop) {
        this.start = start;
        this.stop = stop;
    }

    public static KeyRange ofPrefix(byte[] prefix) {
        return ofPrefixRange(prefix, prefix);
    }

    /** Returns the range from {@code first} through all keys that start with {@code lastPrefix}. */
    public static KeyRange ofPrefixRange(byte[] first, byte[] lastPrefix) {
        int length = lastPrefix.length;
        while (length > 0 && lastPrefix[length - 1] == (byte) 0xFF) {
            length--;
        }
        byte[] stop = Arrays.copyOf(lastPrefix, length);
        if (length > 0) {
            stop[length - 1]++;
        }
        return new KeyRange(first, stop);
    }

    /** Returns the smallest key after {@code key}. */
    public static byte[] getSuccessor(byte[] key) {
        return Arrays.copyOf(key, key.length + 1);
    }

    /** Returns the union as sorted, non-adjacent and non-empty ranges. */
    public static List<KeyRange> union(Collection<KeyRange> ranges) {
        List<KeyRange> sorted = new ArrayList<>(ranges);
        sorted.removeIf(KeyRange::isEmpty);
        sorted.sort(Comparator.comparing(KeyRange::getStart, Arrays::compareUnsigned));
        Deque<KeyRange> merged = new ArrayDeque<>();
        for (KeyRange range : sorted) {
            KeyRange last = merged.peekLast();
            if (last == null
                    || (!last.endsAfter(range.start) && !Arrays.equals(last.stop, range.start))) {
                merged.add(range);
            } else if (last.endsBefore(range)) {
                merged.add(new KeyRange(merged.removeLast().start, range.stop));
            }
        }
        return List.copyOf(merged);
    }

    public static List<KeyRange> intersect(List<KeyRange> left, List<KeyRange> right) {
        List<KeyRange> overlaps = new ArrayList<>();
        for (KeyRange a : left) {
            for (KeyRange b : right) {
                overlaps.add(
                        new KeyRange(
                                Arrays.compareUnsigned(a.start, b.start) > 0 ? a.start : b.start,
                                a.endsBefore(b) ? a.stop : b.stop));
            }
        }
        return union(overlaps);
    }

    public byte[] getStart() {
        return start;
    }

    public byte[] getStop() {
        return stop;
    }

    public boolean isEmpty() {
        return !endsAfter(start);
    }

    /** Splits the range at each of {@code keys} that it contains. */
    public List<KeyRange> splitAt(SortedSet<byte[]> keys) {
        List<KeyRange> subranges = new ArrayList<>();
        byte[] from = start;
        for (byte[] key : keys) {
            if (Arrays.compareUnsigned(key, from) > 0 && endsAfter(key)) {
                subranges.add(new KeyRange(from, key));
                from = key;
            }
        }
        subranges.add(new KeyRange(from, stop));
        return subranges;
    }

    @Override
    public String toString() {
        return "[" + Bytes.toStringBinary(start) + ", " + Bytes.toStringBinary(stop) + ")";
    }

    private boolean endsAfter(byte[] key) {
        return stop.length == 0 || Arrays.compareUnsigned(key, stop) < 0;
    }

    private boolean endsBefore(KeyRange other) {
        return stop.length > 0 && other.endsAfter(stop);
    }
}
