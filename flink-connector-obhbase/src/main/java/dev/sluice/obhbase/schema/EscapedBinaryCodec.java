package dev.sluice.obhbase.schema;

import dev.sluice.common.client.InvalidRowException;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.StringData;
import org.apache.hadoop.hbase.util.Bytes;

/** Strings that encode bytes as the HBase shell does, with escapes such as {@code \x00}. */
@Internal
public final class EscapedBinaryCodec implements Codec {
    private static final long serialVersionUID = 1L;

    /** HBase truncates non-Latin-1 characters, and drops or fails on malformed escapes. */
    private static final Pattern INVALID_TEXT =
            Pattern.compile("[^\\x00-\\xFF]|\\\\x(?![0-9A-F]{2})");

    private static final Pattern ESCAPE = Pattern.compile("\\\\x(\\p{XDigit}{2})");

    /** Decodes Latin-1 characters, and escapes with upper-case or lower-case digits. */
    public static byte[] unescape(String text) {
        String upperCase =
                ESCAPE.matcher(text)
                        .replaceAll(escape -> "\\\\x" + escape.group(1).toUpperCase(Locale.ROOT));
        if (INVALID_TEXT.matcher(upperCase).find()) {
            throw new IllegalArgumentException(
                    "Binary text allows Latin-1 characters, and escapes of two hex digits such as \\x0A.");
        }
        return Bytes.toBytesBinary(upperCase);
    }

    @Override
    public byte[] encode(Object value) throws InvalidRowException {
        try {
            return unescape(value.toString());
        } catch (IllegalArgumentException e) {
            throw new InvalidRowException(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public Object decode(byte[] bytes, int offset, int length) {
        return StringData.fromString(Bytes.toStringBinary(bytes, offset, length));
    }

    @Override
    public boolean mayBeEmpty() {
        return true;
    }
}
