package dev.sluice.druid.sink.committable;

import dev.sluice.common.state.StateVersionValidator;
import dev.sluice.druid.sink.IngestionMode;
import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.types.StringValue;

/** Serializes committables. The nested write results have their own serializer version. */
@Internal
public final class DruidCommittableSerializer
        implements SimpleVersionedSerializer<DruidCommittable> {
    private static final int VERSION = 1;

    private final DruidWriteResultSerializer resultSerializer = new DruidWriteResultSerializer();

    @Override
    public int getVersion() {
        return VERSION;
    }

    @Override
    public byte[] serialize(DruidCommittable committable) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(1_024);
        out.writeUTF(committable.getGroup());
        out.writeInt(committable.getIndex());
        out.writeLong(committable.getCheckpoint());
        out.writeUTF(committable.getIngestionMode().name());
        out.writeBoolean(committable.isOverwrite());
        StringValue.writeString(committable.getSchema(), out);
        out.writeUTF(committable.getFingerprint());
        SimpleVersionedSerialization.writeVersionAndSerializeList(
                resultSerializer, committable.getResults(), out);
        return out.getCopyOfBuffer();
    }

    @Override
    public DruidCommittable deserialize(int version, byte[] serialized) throws IOException {
        StateVersionValidator.checkVersion("Druid commit", version, VERSION);
        DataInputDeserializer in = new DataInputDeserializer(serialized);
        return new DruidCommittable(
                in.readUTF(),
                in.readInt(),
                in.readLong(),
                IngestionMode.valueOf(in.readUTF()),
                in.readBoolean(),
                StringValue.readString(in),
                in.readUTF(),
                SimpleVersionedSerialization.readVersionAndDeserializeList(resultSerializer, in));
    }
}
