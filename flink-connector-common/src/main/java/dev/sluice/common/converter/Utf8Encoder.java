package dev.sluice.common.converter;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.binary.BinaryStringData;

/** Encodes Flink's strings as UTF-8. */
@Internal
public final class Utf8Encoder {
    private Utf8Encoder() {}

    /** Flink encodes a Java string char by char, which is several times slower than the JDK. */
    public static byte[] encode(StringData text) {
        return text instanceof BinaryStringData
                        && ((BinaryStringData) text).getBinarySection() == null
                ? text.toString().getBytes(UTF_8)
                : text.toBytes();
    }
}
