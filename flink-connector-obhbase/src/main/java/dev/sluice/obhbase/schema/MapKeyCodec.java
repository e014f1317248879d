package dev.sluice.obhbase.schema;

import dev.sluice.common.client.InvalidRowException;
import java.nio.charset.Charset;

/** The string keys of a MAP. Decoding is strict, so that distinct qualifiers stay distinct. */
final class MapKeyCodec implements Codec {
    private static final long serialVersionUID = 1L;

    private final String column;
    private final StringCodec stringCodec;

    MapKeyCodec(String column, Charset charset) {
        this.column = column;
        this.stringCodec = new StringCodec(charset);
    }

    @Override
    public byte[] encode(Object value) throws InvalidRowException {
        return stringCodec.encode(value);
    }

    @Override
    public Object decode(byte[] bytes, int offset, int length) {
        try {
            return stringCodec.decodeStrictly(bytes, offset, length);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    String.format(
                            "The qualifier is not a valid key of the MAP column '%s'. %s Set 'map-key-encoding' to its charset, or use BYTES keys.",
                            column, e.getMessage()),
                    e);
        }
    }
}
