package dev.sluice.druid.sink.segment;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.druid.client.JsonMappers;
import dev.sluice.druid.client.model.Granularity;
import dev.sluice.druid.client.model.Interval;
import dev.sluice.druid.converter.DruidRow;
import dev.sluice.druid.schema.DruidColumn;
import dev.sluice.druid.schema.DruidType;
import dev.sluice.druid.schema.TimeColumn;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.memory.DataOutputSerializer;

/**
 * Buffers one datasource's rows in columns, and writes one segment per interval. Memory use is
 * independent of the number of intervals.
 */
@Internal
public final class SegmentBuilder {
    /** Keeps dictionary ids within three bytes. */
    public static final int MAX_ROWS = (1 << 24) - 1;

    private static final int FORMAT_VERSION = 9;

    private final List<DruidColumn> columns;
    private final Granularity queryGranularity;
    private final NumericColumnBuffer times = new NumericColumnBuffer(DruidType.LONG);
    private final ColumnBuffer[] buffers;
    private final DataOutputSerializer file = new DataOutputSerializer(64);
    private int[] sortedRows = {};

    /** Each of {@code columns} must have a scalar Druid type. */
    public SegmentBuilder(List<DruidColumn> columns, Granularity queryGranularity) {
        this.columns = columns;
        this.queryGranularity = queryGranularity;
        this.buffers =
                columns.stream()
                        .map(column ->
                                column.getDruidType().isNumber()
                                        ? new NumericColumnBuffer(column.getDruidType())
                                        : new StringColumnBuffer())
                        .toArray(ColumnBuffer[]::new);
    }

    /** Returns the increase in buffered bytes. */
    public long addRow(DruidRow row) {
        times.add(row.getTime());
        long addedBytes = Long.BYTES;
        for (int i = 0; i < buffers.length; i++) {
            long before = buffers[i].getSizeInBytes();
            buffers[i].add(row, i);
            addedBytes += buffers[i].getSizeInBytes() - before;
        }
        return addedBytes;
    }

    /** Must follow the last {@link #addRow}. Row indexes then refer to time order. */
    public void sortByTime() {
        long lowDigit = (1L << IndexSorter.DIGIT_BITS) - 1;
        sortedRows =
                IndexSorter.sortIndexes(
                        times.getRowCount(),
                        2,
                        (row, level) -> {
                            long unsigned = times.get(row) - Interval.ETERNITY.getStart();
                            return level == 0
                                    ? unsigned >>> IndexSorter.DIGIT_BITS
                                    : unsigned & lowDigit;
                        });
    }

    public int getRowCount() {
        return times.getRowCount();
    }

    public long getTime(int index) {
        return times.get(sortedRows[index]);
    }

    /** Returns the index of the first row at or after {@code time}. */
    public int findIndex(long time) {
        int low = 0;
        for (int high = sortedRows.length; low < high; ) {
            int middle = (low + high) >>> 1;
            if (getTime(middle) < time) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /**
     * Writes the rows of a non-empty interval as an {@code index.zip}, and closes {@code out}.
     *
     * @return the segment's uncompressed size
     */
    public long writeSegment(Interval interval, OutputStream out) throws IOException {
        int[] rows =
                Arrays.copyOfRange(
                        sortedRows, findIndex(interval.getStart()), findIndex(interval.getEnd()));
        try (SegmentZipWriter archive = new SegmentZipWriter(out, FORMAT_VERSION)) {
            times.write(rows, file);
            archive.addFile(TimeColumn.DRUID_NAME, file);
            for (int i = 0; i < buffers.length; i++) {
                buffers[i].write(rows, file);
                archive.addFile(columns.get(i).getName(), file);
            }
            writeIndex(interval);
            archive.addFile("index.drd", file);
            // Compaction requires this file; queries do not.
            ObjectNode metadata =
                    JsonMappers.createObject()
                            .put("queryGranularity", queryGranularity.name())
                            .put("rollup", false);
            metadata.putObject("container");
            metadata.putArray("aggregators");
            file.write(JsonMappers.MAPPER.writeValueAsBytes(metadata));
            archive.addFile("metadata.drd", file);
            return archive.finish();
        }
    }

    private void writeIndex(Interval interval) throws IOException {
        V9FormatWriter.ElementWriter name =
                i -> {
                    file.write(columns.get(i).getName().getBytes(UTF_8));
                    return true;
                };
        // All columns, and then the dimensions, which are the same.
        V9FormatWriter.writeList(file, columns.size(), false, name);
        V9FormatWriter.writeList(file, columns.size(), false, name);
        file.writeLong(interval.getStart());
        file.writeLong(interval.getEnd());
        V9FormatWriter.writeJson(file, JsonMappers.createTyped(V9FormatWriter.BITMAP_TYPE));
    }
}
