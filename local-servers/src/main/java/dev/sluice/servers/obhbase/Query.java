package dev.sluice.servers.obhbase;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The cells that a get, a scan or a delete selects. */
final class Query {
    byte @Nullable [] from;
    byte @Nullable [] to;
    boolean fromIncluded = true;
    boolean toIncluded = true;

    /** Empty for all. In a qualified query each is "family.qualifier", or "family." for all. */
    final Set<byte[]> columns = new TreeSet<>(Arrays::compareUnsigned);

    boolean qualified;
    long minVersion;
    long endVersion = Long.MAX_VALUE;
    int maxVersions = 1;
    int rowsPerPage = 1_000;

    void readRange(WireReader in, boolean compact, ServerVersion server) {
        in.skipVarInts(2); // The number of ranges, always one, and the table's id.
        in.skip(1); // The border flags, which the bounds on Q override.
        @Nullable Object[] start = in.readValues(compact);
        @Nullable Object[] end = in.readValues(compact);
        in.skipVarInts(server.isAtLeast(4) ? 1 : 0);
        from = start[0] instanceof byte[] key ? key : null;
        to = end[0] instanceof byte[] key ? key : null;
        fromIncluded = start[1] != WireReader.Bound.MAX;
        toIncluded = end[1] != WireReader.Bound.MIN;
    }

    void readFilter(WireReader in) {
        in.skip(1);
        for (int left = in.readVarInt(); left > 0; left--) {
            columns.add(in.readBinary());
        }
        minVersion = in.readVarLong();
        endVersion = in.readVarLong();
        maxVersions = in.readVarInt();
        in.skipVarInts(2); // The limit and the offset within a row.
        if (in.readBinary().length > 0) {
            throw ObError.NOT_SUPPORTED.toException();
        }
    }

    boolean matches(Cell cell) {
        if (cell.version() < minVersion || cell.version() >= endVersion) {
            return false;
        }
        if (columns.isEmpty()) {
            return true;
        }
        return qualified
                ? columns.contains(cell.getQualifiedName('.'))
                        || columns.contains((cell.family() + ".").getBytes(UTF_8))
                : columns.contains(cell.qualifier());
    }
}
