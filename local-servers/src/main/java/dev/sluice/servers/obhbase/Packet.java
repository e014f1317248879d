package dev.sluice.servers.obhbase;

import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** A framed request, which also frames its response. */
final class Packet {
    private static final int MAGIC = 0x01DBDBCE;
    private static final int FRAME_LENGTH = 16;
    private static final int HEADER_LENGTH = 72;
    private static final int ECHOED_FROM = 16;
    private static final byte PRIORITY = 5;
    private static final short RESPONSE_FLAG = (short) 0x8000;

    private final int channel;
    private final byte[] bytes;

    private Packet(int channel, byte[] bytes) {
        this.channel = channel;
        this.bytes = bytes;
    }

    static Packet read(DataInputStream in) throws IOException {
        if (in.readInt() != MAGIC) {
            throw new IOException("Not an OBKV packet.");
        }
        byte[] bytes = new byte[in.readInt()];
        int channel = in.readInt();
        in.readInt();
        in.readFully(bytes);
        return new Packet(channel, bytes);
    }

    int getCode() {
        return ByteBuffer.wrap(bytes).getInt();
    }

    WireReader getBody() {
        int headerLength = Byte.toUnsignedInt(bytes[Integer.BYTES]);
        return new WireReader(ByteBuffer.wrap(bytes).position(headerLength)).readStruct();
    }

    byte[] createResponse(WireWriter content) {
        byte[] body = content.toBytes();
        return ByteBuffer.allocate(FRAME_LENGTH + HEADER_LENGTH + body.length)
                .putInt(MAGIC)
                .putInt(HEADER_LENGTH + body.length)
                .putInt(channel)
                .putInt(0)
                .putInt(getCode())
                .put((byte) HEADER_LENGTH)
                .put(PRIORITY)
                .putShort(RESPONSE_FLAG)
                .putLong(computeChecksum(body))
                .put(bytes, ECHOED_FROM, HEADER_LENGTH - ECHOED_FROM)
                .put(body)
                .array();
    }

    /**
     * OceanBase's CRC-32C starts at zero and is not inverted. A CRC is linear, so XOR with the
     * standard CRC of as many zeros cancels both differences.
     */
    private static long computeChecksum(byte[] body) {
        CRC32C ofBody = new CRC32C();
        CRC32C ofZeros = new CRC32C();
        ofBody.update(body);
        ofZeros.update(new byte[body.length]);
        return ofBody.getValue() ^ ofZeros.getValue();
    }
}
