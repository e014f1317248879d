package dev.sluice.druid.sink.committable;

import dev.sluice.druid.client.model.Granularity;
import dev.sluice.druid.client.model.Interval;
import java.util.List;
import org.apache.flink.annotation.Internal;

/** Flushed rows of one datasource: JSON lines, or one segment. */
@Internal
public final class DruidWriteResult {
    /** Random, since Flink has no id that is stable over restores and distinct between runs. */
    private final String id;

    private final String datasource;
    private final long rowCount;
    private final long sizeInBytes;

    /** Detects whether a rerun has produced the same JSON. */
    private final long checksum;

    /** For JSON, the non-empty buckets; for a segment, the time range of its rows. */
    private final List<Interval> intervals;

    private final Granularity granularity;
    private final ChunkPayload payload;

    public DruidWriteResult(
            String id,
            String datasource,
            long rowCount,
            long sizeInBytes,
            long checksum,
            List<Interval> intervals,
            Granularity granularity,
            ChunkPayload payload) {
        this.id = id;
        this.datasource = datasource;
        this.rowCount = rowCount;
        this.sizeInBytes = sizeInBytes;
        this.checksum = checksum;
        this.intervals = intervals;
        this.granularity = granularity;
        this.payload = payload;
    }

    public ChunkPayload getPayload() {
        return payload;
    }

    public String getId() {
        return id;
    }

    public String getDatasource() {
        return datasource;
    }

    public long getRowCount() {
        return rowCount;
    }

    public long getSizeInBytes() {
        return sizeInBytes;
    }

    public long getChecksum() {
        return checksum;
    }

    public List<Interval> getIntervals() {
        return intervals;
    }

    public Granularity getGranularity() {
        return granularity;
    }
}
