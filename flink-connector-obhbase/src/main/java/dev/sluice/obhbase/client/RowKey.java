package dev.sluice.obhbase.client;

import java.util.Arrays;
import org.apache.flink.annotation.Internal;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** A row key with value equality. */
@Internal
public final class RowKey {
    /** The HBase API stores a key's length in a short. */
    public static final int MAX_LENGTH = Short.MAX_VALUE;

    private final byte[] bytes;
    private final int hash;

    /** Does not copy {@code bytes}, which must not change afterwards. */
    public RowKey(byte[] bytes) {
        this.bytes = bytes;
        this.hash = Arrays.hashCode(bytes);
    }

    public byte[] getBytes() {
        return bytes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RowKey
                && hash == other.hashCode()
                && Arrays.equals(bytes, ((RowKey) other).bytes);
    }

    /** Stable across JVMs. */
    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return Bytes.toStringBinary(bytes);
    }
}
