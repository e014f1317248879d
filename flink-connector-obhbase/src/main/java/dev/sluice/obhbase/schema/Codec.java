package dev.sluice.obhbase.schema;

import dev.sluice.common.client.InvalidRowException;
import java.io.Serializable;
import org.apache.flink.annotation.Internal;

/** Encodes and decodes the non-null values of one column. */
@Internal
public interface Codec extends Serializable {

    int VARIABLE_WIDTH = -1;

    /** Encodes an internal value. The returned array is never modified. */
    byte[] encode(Object value) throws InvalidRowException;

    /**
     * Returns an internal value, or throws an {@link IllegalArgumentException} for invalid bytes.
     */
    Object decode(byte[] bytes, int offset, int length);

    default int getWidth() {
        return VARIABLE_WIDTH;
    }

    /** Whether a value may have zero bytes. Otherwise an empty cell is NULL. */
    default boolean mayBeEmpty() {
        return false;
    }
}
