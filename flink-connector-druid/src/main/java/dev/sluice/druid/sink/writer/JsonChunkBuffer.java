package dev.sluice.druid.sink.writer;

import dev.sluice.druid.client.model.Granularity;
import dev.sluice.druid.client.model.Interval;
import dev.sluice.druid.converter.DruidRow;
import dev.sluice.druid.converter.JsonRowSerializer;
import dev.sluice.druid.sink.DruidSinkConfig;
import dev.sluice.druid.sink.committable.ChunkPayload;
import dev.sluice.druid.sink.committable.DruidWriteResult;
import dev.sluice.druid.sink.storage.PendingDirectory;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import java.util.zip.Checksum;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/** Buffers rows as JSON lines, for index tasks. */
final class JsonChunkBuffer implements ChunkBuffer {
    private final DruidSinkConfig config;
    private final @Nullable PendingDirectory files;
    private final JsonRowSerializer serializer;
    private final Granularity bucketGranularity;
    private final Map<String, DatasourceBuffer> buffers = new HashMap<>();
    private long bytes;
    private int rowCount;

    JsonChunkBuffer(DruidSinkConfig config, @Nullable PendingDirectory files) throws IOException {
        this.config = config;
        this.files = files;
        this.serializer = new JsonRowSerializer(config.getSchemaConfig().getColumns());
        // OverwritePlanner widens minutes to the granularity that it infers.
        this.bucketGranularity =
                config.getSchemaConfig().isGranularityInferred()
                        ? Granularity.MINUTE
                        : config.getSchemaConfig().getSegmentGranularity();
    }

    @Override
    public List<DruidWriteResult> addRow(DruidRow row) throws IOException {
        byte[] line = serializer.serialize(row);
        config.getBufferConfig().checkRowSize(line.length);
        List<DruidWriteResult> results = List.of();
        if (bytes + line.length > config.getBufferConfig().getMaxBytes()) {
            results = flush();
        }
        buffers.computeIfAbsent(row.getDatasource(), name -> new DatasourceBuffer())
                .add(line, row.getTime());
        bytes += line.length;
        return ++rowCount < config.getBufferConfig().getMaxRows() ? results : flush();
    }

    @Override
    public List<DruidWriteResult> flush() throws IOException {
        List<DruidWriteResult> results = new ArrayList<>();
        for (Map.Entry<String, DatasourceBuffer> lines : buffers.entrySet()) {
            results.add(lines.getValue().toWriteResult(lines.getKey()));
        }
        buffers.clear();
        bytes = 0;
        rowCount = 0;
        return results;
    }

    @Override
    public long getSizeInBytes() {
        return bytes;
    }

    /** The rows of one datasource. */
    private final class DatasourceBuffer {
        private final ByteArrayOutputStream text = new ByteArrayOutputStream();
        private final Set<Interval> buckets = new HashSet<>();
        private Interval lastBucket = new Interval(0, 0);
        private long count;

        void add(byte[] line, long time) {
            text.writeBytes(line);
            count++;
            if (!lastBucket.contains(time)) {
                lastBucket = bucketGranularity.getBucket(time);
                buckets.add(lastBucket);
            }
        }

        DruidWriteResult toWriteResult(String datasource) throws IOException {
            String id = UUID.randomUUID().toString();
            Checksum checksum = new CRC32C();
            text.writeTo(new CheckedOutputStream(OutputStream.nullOutputStream(), checksum));
            ChunkPayload payload;
            if (files == null) {
                payload = ChunkPayload.inMemory(text.toByteArray());
            } else {
                Path file = files.getFilePath(id, "json");
                try (OutputStream out = PendingDirectory.createFile(file)) {
                    text.writeTo(out);
                }
                payload = ChunkPayload.inFile(file);
            }
            return new DruidWriteResult(
                    id,
                    datasource,
                    count,
                    text.size(),
                    checksum.getValue(),
                    Interval.condense(buckets),
                    config.getSchemaConfig().getSegmentGranularity(),
                    payload);
        }
    }
}
