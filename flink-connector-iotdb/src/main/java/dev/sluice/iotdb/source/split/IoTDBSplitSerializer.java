package dev.sluice.iotdb.source.split;

import dev.sluice.common.state.StateVersionValidator;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.schema.TimeRange;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.types.StringValue;

/** Stores splits in checkpoints and savepoints. */
@Internal
public final class IoTDBSplitSerializer implements SimpleVersionedSerializer<IoTDBSplit> {
    private static final int VERSION = 1;
    private static final byte DEVICES = 1;
    private static final byte QUERY = 2;
    private static final byte BUCKET = 3;

    @Override
    public int getVersion() {
        return VERSION;
    }

    @Override
    public byte[] serialize(IoTDBSplit split) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(128);
        StringValue.writeString(split.splitId(), out);
        StringValue.writeString(split.getScanName(), out);
        if (split instanceof DeviceSplit) {
            writeSplit((DeviceSplit) split, out);
        } else if (split instanceof QuerySplit) {
            writeSplit((QuerySplit) split, out);
        } else {
            writeSplit((BucketSplit) split, out);
        }
        return out.getCopyOfBuffer();
    }

    @Override
    public IoTDBSplit deserialize(int version, byte[] bytes) throws IOException {
        StateVersionValidator.checkVersion("IoTDB split", version, VERSION);
        DataInputDeserializer in = new DataInputDeserializer(bytes);
        String id = StringValue.readString(in);
        String scan = StringValue.readString(in);
        byte kind = in.readByte();
        switch (kind) {
            case DEVICES:
                return readDevices(id, scan, in);
            case QUERY:
                TimeRange range = new TimeRange(in.readLong(), in.readLong());
                return new QuerySplit(
                        id,
                        scan,
                        range,
                        in.readLong(),
                        StringValue.readString(in),
                        in.readLong(),
                        in.readLong());
            case BUCKET:
                return readBucket(in);
            default:
                throw new IOException(
                        "The restored IoTDB split is corrupt: it has the kind " + kind + ".");
        }
    }

    private static void writeSplit(DeviceSplit split, DataOutput out) throws IOException {
        out.writeByte(DEVICES);
        out.writeInt(split.getStarts().size());
        for (Map.Entry<Device, Long> start : split.getStarts().entrySet()) {
            start.getKey().writeTo(out);
            out.writeLong(start.getValue());
        }
        out.writeLong(split.last);
    }

    private static DeviceSplit readDevices(String id, String scan, DataInput in)
            throws IOException {
        NavigableMap<Device, Long> starts = new TreeMap<>();
        for (int count = in.readInt(); count > 0; count--) {
            starts.put(Device.readFrom(in), in.readLong());
        }
        return new DeviceSplit(id, scan, starts, in.readLong());
    }

    private static void writeSplit(QuerySplit split, DataOutput out) throws IOException {
        out.writeByte(QUERY);
        out.writeLong(split.getRange().getFirst());
        out.writeLong(split.getRange().getLast());
        out.writeLong(split.getEmittedRowCount());
        StringValue.writeString(split.getDevice(), out);
        out.writeLong(split.getTime());
        out.writeLong(split.getChecksum());
    }

    private static void writeSplit(BucketSplit split, DataOutput out) throws IOException {
        out.writeByte(BUCKET);
        out.writeInt(split.getBucket());
        out.writeBoolean(split.started);
        out.writeInt(split.getOffsets().size());
        for (Map.Entry<Device, DeviceOffset> offset : split.getOffsets().entrySet()) {
            offset.getKey().writeTo(out);
            out.writeLong(offset.getValue().getLowerBound());
            long[] times = offset.getValue().getEmittedTimes();
            out.writeInt(times.length);
            for (long time : times) {
                out.writeLong(time);
            }
        }
    }

    private static BucketSplit readBucket(DataInput in) throws IOException {
        BucketSplit split = new BucketSplit(in.readInt(), in.readBoolean(), new LinkedHashMap<>());
        for (int count = in.readInt(); count > 0; count--) {
            Device device = Device.readFrom(in);
            long lowerBound = in.readLong();
            long[] times = new long[in.readInt()];
            for (int i = 0; i < times.length; i++) {
                times[i] = in.readLong();
            }
            split.getOffsets().put(device, new DeviceOffset(lowerBound, times));
        }
        return split;
    }
}
