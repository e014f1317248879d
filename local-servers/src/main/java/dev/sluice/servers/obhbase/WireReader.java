package dev.sluice.servers.obhbase;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Reads OceanBase's serialization: varints, strings that end in a zero, and sized structs. */
final class WireReader {
    /** The values that sort before and after all others in a key range. */
    enum Bound {
        MIN,
        MAX
    }

    private static final int META_BYTES_AFTER_TYPE = 3;
    private static final long EXTENDED_MIN = -3;

    private final ByteBuffer bytes;

    WireReader(ByteBuffer bytes) {
        this.bytes = bytes;
    }

    boolean hasRemaining() {
        return bytes.hasRemaining();
    }

    byte readByte() {
        return bytes.get();
    }

    long readVarLong() {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = bytes.get();
            value |= (long) (next & 0x7F) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }

    int readVarInt() {
        return (int) readVarLong();
    }

    byte[] readBinary() {
        byte[] value = new byte[readVarInt()];
        bytes.get(value).get();
        return value;
    }

    String readText() {
        return new String(readBinary(), UTF_8);
    }

    /** Consumes a struct, and returns a reader of its fields. */
    WireReader readStruct() {
        int length = readStructLength();
        WireReader fields = new WireReader(bytes.slice(bytes.position(), length));
        skip(length);
        return fields;
    }

    void skipStruct() {
        skip(readStructLength());
    }

    void skip(int length) {
        bytes.position(bytes.position() + length);
    }

    void skipVarInts(int count) {
        for (int i = 0; i < count; i++) {
            readVarLong();
        }
    }

    void skipText() {
        skip(readVarInt() + 1);
    }

    void skipTexts() {
        for (int left = readVarInt(); left > 0; left--) {
            skipText();
        }
    }

    void skipBitmap() {
        skip((readVarInt() + 7) / 8);
    }

    /** A value with full type metadata: null, a Long, a byte[] or a {@link Bound}. */
    @Nullable Object readValue() {
        int type = readByte();
        skip(META_BYTES_AFTER_TYPE);
        return switch (type) {
            case 0 -> null;
            case 4, 5 -> readVarLong();
            case 22 -> readBinary();
            case 25 -> readVarLong() == EXTENDED_MIN ? Bound.MIN : Bound.MAX;
            default -> throw new IllegalArgumentException("Value type " + type);
        };
    }

    /** A value in the form of the newer requests, where one byte gives the type. */
    @Nullable Object readCompactValue() {
        int type = readByte();
        return switch (type) {
            case 0 -> null;
            case 3, 4 -> readVarLong();
            case 5, 6 -> readBinary();
            case 11 -> Bound.MIN;
            case 12 -> Bound.MAX;
            default -> throw new IllegalArgumentException("Compact value type " + type);
        };
    }

    @Nullable Object[] readValues(boolean compact) {
        @Nullable Object[] values = new Object[readVarInt()];
        for (int i = 0; i < values.length; i++) {
            values[i] = compact ? readCompactValue() : readValue();
        }
        return values;
    }

    private int readStructLength() {
        skipVarInts(1); // The struct's version.
        return readVarInt();
    }
}
