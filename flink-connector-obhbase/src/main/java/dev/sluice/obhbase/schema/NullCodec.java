package dev.sluice.obhbase.schema;

import dev.sluice.common.client.InvalidRowException;
import java.io.Serializable;
import java.util.Arrays;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The representation of NULL in a cell. */
@Internal
public final class NullCodec implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final byte[] EMPTY = {};

    private final byte @Nullable [] literal;
    private final boolean storesLiteral;
    private final boolean literalConfigured;

    /**
     * {@code literal} is the encoded string that means NULL, if any.
     *
     * @param storesLiteral whether a NULL string is stored as {@code literal}, as Flink's HBase
     *     connector does, or as an empty value, as DataX does
     * @param literalConfigured whether 'null-string-literal' is set, which allows writing it
     */
    public NullCodec(byte @Nullable [] literal, boolean storesLiteral, boolean literalConfigured) {
        this.literal = literal;
        this.storesLiteral = storesLiteral;
        this.literalConfigured = literalConfigured;
    }

    /** Returns null for NULL. */
    public byte @Nullable [] encode(String column, Codec codec, @Nullable Object value)
            throws InvalidRowException {
        if (value == null) {
            return null;
        }
        byte[] bytes = codec.encode(value);
        if (!isLiteral(codec, bytes, 0, bytes.length)) {
            return bytes;
        }
        if (!literalConfigured) {
            throw new InvalidRowException(
                    String.format(
                            "Column '%s' has the text '%s', which a table with ROW columns would read back as NULL."
                                    + " Set 'null-string-literal' to a text that the data does not contain, or to '%2$s' if that means NULL.",
                            column, value));
        }
        return null;
    }

    public @Nullable Object decode(Codec codec, byte[] bytes, int offset, int length) {
        return (length == 0 && !codec.mayBeEmpty()) || isLiteral(codec, bytes, offset, length)
                ? null
                : codec.decode(bytes, offset, length);
    }

    /** Returns the value that the null mode {@code empty} stores. */
    public byte[] getPlaceholder(Codec codec) {
        return storesLiteral && literal != null && codec instanceof StringCodec ? literal : EMPTY;
    }

    private boolean isLiteral(Codec codec, byte[] bytes, int offset, int length) {
        return literal != null
                && codec instanceof StringCodec
                && Arrays.equals(literal, 0, literal.length, bytes, offset, offset + length);
    }
}
