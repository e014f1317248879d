package dev.sluice.druid.source;

import dev.sluice.common.state.StateVersionValidator;
import dev.sluice.druid.client.model.Interval;
import dev.sluice.druid.client.model.SegmentDescriptor;
import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/** Serializes splits. Version 2 made the checksum optional and JVM-independent. */
@Internal
public final class DruidSplitSerializer implements SimpleVersionedSerializer<DruidSplit> {
    private static final int VERSION = 2;

    @Override
    public int getVersion() {
        return VERSION;
    }

    @Override
    public byte[] serialize(DruidSplit split) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(64);
        out.writeLong(split.descriptor.getInterval().getStart());
        out.writeLong(split.descriptor.getInterval().getEnd());
        out.writeUTF(split.descriptor.getVersion());
        out.writeInt(split.descriptor.getPartition());
        out.writeBoolean(split.realtime);
        out.writeLong(split.rowsRead);
        out.writeBoolean(split.checksum != null);
        if (split.checksum != null) {
            out.writeLong(split.checksum);
        }
        return out.getCopyOfBuffer();
    }

    @Override
    public DruidSplit deserialize(int version, byte[] serialized) throws IOException {
        StateVersionValidator.checkVersion("Druid split", version, VERSION);
        DataInputDeserializer in = new DataInputDeserializer(serialized);
        SegmentDescriptor descriptor =
                new SegmentDescriptor(
                        new Interval(in.readLong(), in.readLong()), in.readUTF(), in.readInt());
        boolean realtime = in.readBoolean();
        long rowsRead = in.readLong();
        if (version == 1) {
            // Its checksum depends on the JVM that wrote it, unless it covers no rows.
            return new DruidSplit(
                    descriptor, realtime, rowsRead, realtime && rowsRead > 0 ? null : 0L);
        }
        return new DruidSplit(
                descriptor, realtime, rowsRead, in.readBoolean() ? in.readLong() : null);
    }
}
