package dev.sluice.iotdb.source.split;

import dev.sluice.iotdb.schema.TimeRange;
import org.apache.flink.annotation.Internal;

/** A time range of {@code scan.query}, and the offset after its last emitted row. */
@Internal
public final class QuerySplit extends IoTDBSplit {
    private final TimeRange range;

    private final long emittedRowCount;

    /** For a splittable query: the last row's device, or "", and its timestamp. */
    private final String device;

    private final long time;

    /** For any other query: the sum of the emitted rows' hash codes. */
    private final long checksum;

    public QuerySplit(
            String id,
            String scan,
            TimeRange range,
            long emittedRowCount,
            String device,
            long time,
            long checksum) {
        super(id, scan);
        this.range = range;
        this.emittedRowCount = emittedRowCount;
        this.device = device;
        this.time = time;
        this.checksum = checksum;
    }

    public TimeRange getRange() {
        return range;
    }

    public long getEmittedRowCount() {
        return emittedRowCount;
    }

    public long getTime() {
        return time;
    }

    public String getDevice() {
        return device;
    }

    public long getChecksum() {
        return checksum;
    }

    public QuerySplit advanceBy(
            long rowCount, String lastDevice, long lastTime, long checksumDelta) {
        return new QuerySplit(
                splitId(),
                getScanName(),
                range,
                emittedRowCount + rowCount,
                lastDevice,
                lastTime,
                checksum + checksumDelta);
    }
}
