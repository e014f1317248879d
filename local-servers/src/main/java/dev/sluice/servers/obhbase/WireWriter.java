package dev.sluice.servers.obhbase;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;

/** Writes what {@link WireReader} reads. */
final class WireWriter {
    private static final byte[] VARBINARY = {22, 2, 63, 10};
    private static final byte[] BIGINT = {5, 5, 63, 10};
    private static final int COMPACT_VARBINARY = 6;
    private static final int COMPACT_BIGINT = 4;

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    /** The fields of a result code: the code, then an empty message and no warnings. */
    static WireWriter createStatus(int code) {
        return new WireWriter().writeVarLong(Integer.toUnsignedLong(code)).writeZeros(2);
    }

    WireWriter writeByte(int value) {
        bytes.write(value);
        return this;
    }

    WireWriter writeZeros(int count) {
        return writeBytes(new byte[count]);
    }

    WireWriter writeVarLong(long value) {
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            writeByte((int) rest | 0x80);
        }
        return writeByte((int) rest);
    }

    WireWriter writeBytes(byte[] value) {
        bytes.writeBytes(value);
        return this;
    }

    WireWriter writeBinary(byte[] value) {
        return writeVarLong(value.length).writeBytes(value).writeByte(0);
    }

    WireWriter writeText(String value) {
        return writeBinary(value.getBytes(UTF_8));
    }

    WireWriter writeWithLength(WireWriter content) {
        return writeVarLong(content.bytes.size()).writeBytes(content.toBytes());
    }

    WireWriter writeStruct(WireWriter fields) {
        return writeVarLong(1).writeWithLength(fields);
    }

    /** A cell as its columns K, Q, T and V. A qualified Q is the family, a zero and the name. */
    WireWriter writeCell(Cell cell, boolean qualified, boolean compact) {
        writeValue(cell.key(), compact);
        writeValue(qualified ? cell.getQualifiedName('\0') : cell.qualifier(), compact);
        (compact ? writeByte(COMPACT_BIGINT) : writeBytes(BIGINT)).writeVarLong(cell.version());
        return writeValue(cell.value(), compact);
    }

    byte[] toBytes() {
        return bytes.toByteArray();
    }

    private WireWriter writeValue(byte[] value, boolean compact) {
        return (compact ? writeByte(COMPACT_VARBINARY) : writeBytes(VARBINARY)).writeBinary(value);
    }
}
