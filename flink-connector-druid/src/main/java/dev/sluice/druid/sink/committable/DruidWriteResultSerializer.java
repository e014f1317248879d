package dev.sluice.druid.sink.committable;

import dev.sluice.common.state.StateVersionValidator;
import dev.sluice.druid.client.model.Granularity;
import dev.sluice.druid.client.model.Interval;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/** Serializes write results, for the pre-commit operator and inside committables. */
@Internal
public final class DruidWriteResultSerializer
        implements SimpleVersionedSerializer<DruidWriteResult> {
    private static final int VERSION = 1;

    @Override
    public int getVersion() {
        return VERSION;
    }

    @Override
    public byte[] serialize(DruidWriteResult result) throws IOException {
        DataOutputSerializer out =
                new DataOutputSerializer(512 + result.getPayload().getBytes().length);
        out.writeUTF(result.getId());
        out.writeUTF(result.getDatasource());
        out.writeLong(result.getRowCount());
        out.writeLong(result.getSizeInBytes());
        out.writeLong(result.getChecksum());
        out.writeInt(result.getIntervals().size());
        for (Interval interval : result.getIntervals()) {
            out.writeLong(interval.getStart());
            out.writeLong(interval.getEnd());
        }
        out.writeUTF(result.getGranularity().name());
        out.writeBoolean(result.getPayload().getFile() != null);
        if (result.getPayload().getFile() != null) {
            out.writeUTF(result.getPayload().getFile().toUri().toString());
        } else {
            out.write(result.getPayload().getBytes());
        }
        return out.getCopyOfBuffer();
    }

    @Override
    public DruidWriteResult deserialize(int version, byte[] serialized) throws IOException {
        StateVersionValidator.checkVersion("Druid write result", version, VERSION);
        DataInputDeserializer in = new DataInputDeserializer(serialized);
        String id = in.readUTF();
        String datasource = in.readUTF();
        long rowCount = in.readLong();
        long bytes = in.readLong();
        long checksum = in.readLong();
        List<Interval> intervals = new ArrayList<>();
        for (int remaining = in.readInt(); remaining > 0; remaining--) {
            intervals.add(new Interval(in.readLong(), in.readLong()));
        }
        Granularity granularity = Granularity.valueOf(in.readUTF());
        ChunkPayload payload =
                in.readBoolean()
                        ? ChunkPayload.inFile(new Path(URI.create(in.readUTF())))
                        : ChunkPayload.inMemory(
                                Arrays.copyOfRange(
                                        serialized, in.getPosition(), serialized.length));
        return new DruidWriteResult(
                id, datasource, rowCount, bytes, checksum, intervals, granularity, payload);
    }
}
