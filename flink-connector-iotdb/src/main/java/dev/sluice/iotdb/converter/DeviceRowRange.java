package dev.sluice.iotdb.converter;

import dev.sluice.iotdb.client.ResultBlock;
import dev.sluice.iotdb.schema.Device;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.flink.annotation.Internal;
import org.apache.tsfile.block.column.Column;
import org.apache.tsfile.enums.TSDataType;
import org.jspecify.annotations.Nullable;

/** Consecutive rows of one device within a block. The end index is exclusive. */
@Internal
public final class DeviceRowRange {
    private final Device device;
    private final ResultBlock block;
    private final List<@Nullable TSDataType> types;
    private final @Nullable Column[] values;
    private final int startIndex;
    private final int endIndex;

    public DeviceRowRange(
            Device device,
            ResultBlock block,
            List<@Nullable TSDataType> types,
            @Nullable Column[] values,
            int startIndex,
            int endIndex) {
        this.device = device;
        this.block = block;
        this.types = types;
        this.values = values;
        this.startIndex = startIndex;
        this.endIndex = endIndex;
    }

    public Device getDevice() {
        return device;
    }

    public int getStartIndex() {
        return startIndex;
    }

    public int getEndIndex() {
        return endIndex;
    }

    /** Returns these rows' share of the block's size on the wire. */
    public long getSizeInBytes() {
        return (long) block.getSizeInBytes() * (endIndex - startIndex) / block.getRowCount();
    }

    /** The stored type of each selected value; null where no device of the query has it. */
    public List<@Nullable TSDataType> getTypes() {
        return types;
    }

    /** Visits one row. */
    @FunctionalInterface
    public interface Visitor {
        void visit(DeviceRowRange rows, int row) throws IOException;
    }

    public void forEach(Visitor visitor) throws IOException {
        for (int row = startIndex; row < endIndex; row++) {
            visitor.visit(this, row);
        }
    }

    /** Returns the row's non-NULL values from {@code first} to {@code end}, exclusive. */
    public LongStream streamLongs(int row, int first, int end) {
        return IntStream.range(first, end)
                .mapToObj(value -> getColumnIfPresent(value, row))
                .filter(Objects::nonNull)
                .mapToLong(column -> column.getLong(row));
    }

    public long getTimestamp(int row) {
        return block.getColumn(0).getLong(row);
    }

    /** Returns the column of the selected value, or null if it is NULL in {@code row}. */
    public @Nullable Column getColumnIfPresent(int value, int row) {
        Column column = values[value];
        return column == null || column.isNull(row) ? null : column;
    }
}
