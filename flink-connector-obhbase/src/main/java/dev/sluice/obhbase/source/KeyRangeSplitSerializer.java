package dev.sluice.obhbase.source;

import dev.sluice.common.state.StateVersionValidator;
import dev.sluice.obhbase.client.KeyRange;
import dev.sluice.obhbase.client.RowKey;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/** Serializes a {@link KeyRangeSplit}. */
@Internal
public final class KeyRangeSplitSerializer implements SimpleVersionedSerializer<KeyRangeSplit> {
    private static final int VERSION = 2;

    @Override
    public int getVersion() {
        return VERSION;
    }

    @Override
    public byte[] serialize(KeyRangeSplit split) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(64);
        out.writeUTF(split.id);
        writeBytes(out, split.range.getStart());
        writeBytes(out, split.range.getStop());
        out.writeUTF(split.family);
        out.writeBoolean(split.ordered);
        out.writeInt(split.lastKeys.size());
        for (RowKey key : split.lastKeys) {
            writeBytes(out, key.getBytes());
        }
        return out.getCopyOfBuffer();
    }

    @Override
    public KeyRangeSplit deserialize(int version, byte[] bytes) throws IOException {
        StateVersionValidator.checkVersion("ObHBase split", version, VERSION);
        DataInputDeserializer in = new DataInputDeserializer(bytes);
        return new KeyRangeSplit(
                in.readUTF(),
                new KeyRange(readBytes(in), readBytes(in)),
                in.readUTF(),
                in.readBoolean(),
                readKeys(in, version == 1 ? 1 : in.readInt()));
    }

    private static List<RowKey> readKeys(DataInputDeserializer in, int count) throws IOException {
        List<RowKey> keys = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            keys.add(new RowKey(readBytes(in)));
        }
        return keys;
    }

    private static void writeBytes(DataOutputSerializer out, byte[] bytes) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static byte[] readBytes(DataInputDeserializer in) throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return bytes;
    }
}
