package dev.sluice.obhbase.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.common.config.InvalidOptionException;
import dev.sluice.common.converter.Utf8Encoder;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.StringData;

/** Strings in a charset. An unmappable character is an error, and is never replaced. */
@Internal
public final class StringCodec implements Codec {
    private static final long serialVersionUID = 1L;

    private final String charset;
    private final boolean utf8;

    public StringCodec(Charset charset) {
        this.charset = charset.name();
        this.utf8 = charset.equals(UTF_8);
    }

    /** Whether the bytes sort as Flink sorts the strings. */
    public boolean preservesOrder() {
        return utf8;
    }

    /** Encodes text from an option. */
    public byte[] encodeConstant(String text) {
        try {
            return encode(StringData.fromString(text));
        } catch (InvalidRowException e) {
            throw new InvalidOptionException(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public byte[] encode(Object value) throws InvalidRowException {
        if (utf8) {
            return Utf8Encoder.encode((StringData) value);
        }
        try {
            ByteBuffer bytes =
                    Charset.forName(charset).newEncoder().encode(CharBuffer.wrap(value.toString()));
            byte[] encoded = new byte[bytes.remaining()];
            bytes.get(encoded);
            return encoded;
        } catch (CharacterCodingException e) {
            throw new InvalidRowException(
                    "A string has a character that the encoding " + charset + " lacks.");
        }
    }

    @Override
    public Object decode(byte[] bytes, int offset, int length) {
        if (utf8) {
            return StringData.fromBytes(Arrays.copyOfRange(bytes, offset, offset + length));
        }
        return decodeStrictly(bytes, offset, length);
    }

    @Override
    public boolean mayBeEmpty() {
        return true;
    }

    /** Unlike {@link #decode}, this validates UTF-8 too. */
    StringData decodeStrictly(byte[] bytes, int offset, int length) {
        try {
            return StringData.fromString(
                    Charset.forName(charset)
                            .newDecoder()
                            .decode(ByteBuffer.wrap(bytes, offset, length))
                            .toString());
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException(
                    "The value is not text in the encoding " + charset + ".");
        }
    }
}
