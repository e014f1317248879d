package dev.sluice.druid.sink.writer;

import dev.sluice.druid.client.CoordinatorClient;
import dev.sluice.druid.client.model.Granularity;
import dev.sluice.druid.client.model.Interval;
import dev.sluice.druid.client.model.Segment;
import dev.sluice.druid.converter.DruidRow;
import dev.sluice.druid.sink.DruidSinkConfig;
import dev.sluice.druid.sink.committable.ChunkPayload;
import dev.sluice.druid.sink.committable.DruidWriteResult;
import dev.sluice.druid.sink.segment.SegmentBuilder;
import dev.sluice.druid.sink.storage.PendingDirectory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.apache.flink.core.fs.Path;

/** Buffers rows in columns, and flushes them as segments. */
final class SegmentChunkBuffer implements ChunkBuffer {
    /** The approximate bytes of an empty column. */
    private static final int COLUMN_OVERHEAD = 400;

    private final DruidSinkConfig config;
    private final PendingDirectory files;
    private final CoordinatorClient coordinator;
    private final Map<String, SegmentBuilder> builders = new HashMap<>();
    private long bytes;
    private int rowCount;

    SegmentChunkBuffer(
            DruidSinkConfig config, PendingDirectory files, CoordinatorClient coordinator) {
        this.config = config;
        this.files = files;
        this.coordinator = coordinator;
    }

    @Override
    public List<DruidWriteResult> addRow(DruidRow row) throws IOException {
        config.getBufferConfig().checkRowSize(row.getTextBytes());
        SegmentBuilder builder = builders.get(row.getDatasource());
        if (builder == null) {
            builder =
                    new SegmentBuilder(
                            config.getSchemaConfig().getColumns(),
                            config.getSchemaConfig().getQueryGranularity());
            builders.put(row.getDatasource(), builder);
            bytes += (long) COLUMN_OVERHEAD * config.getSchemaConfig().getColumns().size();
        }
        bytes += builder.addRow(row);
        return ++rowCount < Math.min(config.getBufferConfig().getMaxRows(), SegmentBuilder.MAX_ROWS)
                        && bytes < config.getBufferConfig().getMaxBytes()
                ? List.of()
                : flush();
    }

    @Override
    public List<DruidWriteResult> flush() throws IOException {
        List<DruidWriteResult> results = new ArrayList<>();
        for (Map.Entry<String, SegmentBuilder> entry : builders.entrySet()) {
            writeSegments(entry.getKey(), entry.getValue(), results);
        }
        builders.clear();
        bytes = 0;
        rowCount = 0;
        return results;
    }

    @Override
    public long getSizeInBytes() {
        return bytes;
    }

    private void writeSegments(
            String datasource, SegmentBuilder builder, List<DruidWriteResult> results)
            throws IOException {
        builder.sortByTime();
        Interval all =
                config.getSchemaConfig()
                        .getSegmentGranularity()
                        .getBucket(builder.getTime(0))
                        .span(
                                config.getSchemaConfig()
                                        .getSegmentGranularity()
                                        .getBucket(builder.getTime(builder.getRowCount() - 1)));
        NavigableSet<Long> boundaries = new TreeSet<>();
        for (Segment existing : coordinator.getUsedSegments(datasource, List.of(all))) {
            boundaries.add(existing.getDescriptor().getInterval().getStart());
            boundaries.add(existing.getDescriptor().getInterval().getEnd());
        }
        for (int from = 0, to; from < builder.getRowCount(); from = to) {
            long first = builder.getTime(from);
            Granularity granularity =
                    selectGranularity(
                            config.getSchemaConfig().getSegmentGranularity().getBucket(first),
                            boundaries);
            Interval bucket = granularity.getBucket(first);
            to = builder.findIndex(bucket.getEnd());
            String id = UUID.randomUUID().toString();
            Path file = files.getFilePath(id, "zip");
            long size = builder.writeSegment(bucket, PendingDirectory.createFile(file));
            Interval span = new Interval(first, builder.getTime(to - 1) + 1);
            results.add(
                    new DruidWriteResult(
                            id,
                            datasource,
                            to - from,
                            size,
                            0,
                            List.of(span),
                            granularity,
                            ChunkPayload.inFile(file)));
        }
    }

    /** An appended segment must not cross an existing segment's boundary, so it may be finer. */
    private Granularity selectGranularity(Interval bucket, NavigableSet<Long> boundaries) {
        Set<Long> inside = boundaries.subSet(bucket.getStart(), false, bucket.getEnd(), false);
        NavigableSet<Granularity> finer =
                new TreeSet<>(
                        EnumSet.range(
                                Granularity.MINUTE,
                                config.getSchemaConfig().getSegmentGranularity()));
        for (Granularity granularity : finer.descendingSet()) {
            if (granularity.isNestedIn(config.getSchemaConfig().getSegmentGranularity())
                    && granularity.supportsTime(bucket.getStart())
                    && inside.stream()
                            .allMatch(boundary -> granularity.truncate(boundary) == boundary)) {
                return granularity;
            }
        }
        return config.getSchemaConfig().getSegmentGranularity();
    }
}
