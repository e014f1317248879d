package dev.sluice.servers.obhbase;

import static java.nio.charset.StandardCharsets.UTF_8;

/** One version of one cell. */
@SuppressWarnings("ArrayRecordComponent") // Cells are never compared.
record Cell(byte[] key, String family, byte[] qualifier, long version, byte[] value, long ttl) {
    static final long NO_TTL = Long.MAX_VALUE;

    byte[] getQualifiedName(char separator) {
        return new WireWriter()
                .writeBytes((family + separator).getBytes(UTF_8))
                .writeBytes(qualifier)
                .toBytes();
    }

    boolean isExpired(long now) {
        return ttl != NO_TTL && now - version > ttl;
    }
}
