package dev.sluice.obhbase.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Scan;

/** The cells to read from one family. */
@Internal
public final class FamilyProjection implements Serializable {
    private static final long serialVersionUID = 1L;

    private final String family;
    private final byte[] familyBytes;
    private final byte[][] qualifiers;

    /** Empty {@code qualifiers} select the whole family. */
    public FamilyProjection(String family, List<byte[]> qualifiers) {
        this.family = family;
        this.familyBytes = family.getBytes(UTF_8);
        this.qualifiers = qualifiers.toArray(new byte[0][]);
    }

    public String getFamily() {
        return family;
    }

    Get createGet(byte[] key) {
        Get get = new Get(key).addFamily(familyBytes);
        for (byte[] qualifier : qualifiers) {
            get.addColumn(familyBytes, qualifier);
        }
        return get;
    }

    void addToScan(Scan scan) {
        scan.addFamily(familyBytes);
        for (byte[] qualifier : qualifiers) {
            scan.addColumn(familyBytes, qualifier);
        }
    }
}
