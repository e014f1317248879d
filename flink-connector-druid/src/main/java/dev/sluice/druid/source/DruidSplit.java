package dev.sluice.druid.source;

import dev.sluice.druid.client.model.SegmentDescriptor;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.SourceSplit;
import org.jspecify.annotations.Nullable;

/** A segment descriptor and its read offset. */
@Internal
public final class DruidSplit implements SourceSplit {
    final SegmentDescriptor descriptor;

    /**
     * A published segment is immutable, so a row count is an offset in it. A realtime segment may
     * reorder its rows, so {@link #checksum} must verify the offset.
     */
    final boolean realtime;

    final long rowsRead;

    /**
     * For a realtime segment, the sum of the hashes of the rows read. Null if restored from
     * serializer version 1, whose hashes no other JVM can reproduce.
     */
    final @Nullable Long checksum;

    DruidSplit(
            SegmentDescriptor descriptor,
            boolean realtime,
            long rowsRead,
            @Nullable Long checksum) {
        this.descriptor = descriptor;
        this.realtime = realtime;
        this.rowsRead = rowsRead;
        this.checksum = checksum;
    }

    @Override
    public String splitId() {
        return descriptor.toString();
    }

    @Override
    public String toString() {
        return splitId() + " from row " + rowsRead;
    }
}
