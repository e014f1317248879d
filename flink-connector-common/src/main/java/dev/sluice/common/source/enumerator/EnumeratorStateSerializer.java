package dev.sluice.common.source.enumerator;

import dev.sluice.common.state.StateVersionValidator;
import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.types.StringValue;

/** Serializes an enumerator's state. The splits carry the version of their own serializer. */
@Internal
public final class EnumeratorStateSerializer<S>
        implements SimpleVersionedSerializer<EnumeratorState<S>> {
    private static final int VERSION = 1;

    private final SimpleVersionedSerializer<S> splitSerializer;

    public EnumeratorStateSerializer(SimpleVersionedSerializer<S> splitSerializer) {
        this.splitSerializer = splitSerializer;
    }

    @Override
    public int getVersion() {
        return VERSION;
    }

    @Override
    public byte[] serialize(EnumeratorState<S> state) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(256);
        StringValue.writeString(state.getCursor(), out);
        SimpleVersionedSerialization.writeVersionAndSerializeList(
                splitSerializer, state.getSplits(), out);
        return out.getCopyOfBuffer();
    }

    @Override
    public EnumeratorState<S> deserialize(int version, byte[] bytes) throws IOException {
        StateVersionValidator.checkVersion("enumerator state", version, VERSION);
        DataInputDeserializer in = new DataInputDeserializer(bytes);
        String cursor = StringValue.readString(in);
        return new EnumeratorState<>(
                SimpleVersionedSerialization.readVersionAndDeserializeList(splitSerializer, in),
                cursor);
    }
}
