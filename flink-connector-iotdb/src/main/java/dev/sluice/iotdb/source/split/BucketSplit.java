package dev.sluice.iotdb.source.split;

import dev.sluice.iotdb.schema.Device;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.flink.annotation.Internal;

/**
 * The devices that hash to one bucket. The bucket count is fixed, so rescaling only reassigns the
 * splits.
 */
@Internal
public final class BucketSplit extends IoTDBSplit {
    public static final int BUCKET_COUNT = 128;

    private final int bucket;
    private final Map<Device, DeviceOffset> offsets;

    /** Whether the offsets of the devices that existed at the start are initialized. */
    public boolean started;

    public BucketSplit(int bucket, boolean started, Map<Device, DeviceOffset> offsets) {
        super("bucket-" + bucket, "");
        this.bucket = bucket;
        this.started = started;
        this.offsets = offsets;
    }

    public Map<Device, DeviceOffset> getOffsets() {
        return offsets;
    }

    public int getBucket() {
        return bucket;
    }

    /** Part of the savepoint format. */
    public static int computeBucket(Device device) {
        return ((device.hashCode() * 0x9E3779B9) >>> Short.SIZE) % BUCKET_COUNT;
    }

    public BucketSplit copy() {
        Map<Device, DeviceOffset> copies = new LinkedHashMap<>();
        offsets.forEach((device, offset) -> copies.put(device, offset.copy()));
        return new BucketSplit(bucket, started, copies);
    }
}
