package dev.sluice.iotdb.query;

import dev.sluice.iotdb.client.QueryResult;
import dev.sluice.iotdb.client.ResultBlock;
import dev.sluice.iotdb.converter.DeviceRowRange;
import dev.sluice.iotdb.schema.Device;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;
import org.apache.tsfile.block.column.Column;
import org.apache.tsfile.enums.TSDataType;
import org.jspecify.annotations.Nullable;

/**
 * Splits a result into row ranges of one device. Values are located by alias, because a tree query
 * omits the column of an unknown measurement.
 */
@Internal
public final class DeviceResultSet implements Closeable {
    private static final String ALIAS = "sluice_";

    private final QueryResult result;
    private final int[] valueColumns;
    private final List<@Nullable TSDataType> valueTypes = new ArrayList<>();
    private final int firstKeyColumn;
    private final int keyColumnCount;
    private final BiFunction<ResultBlock, Integer, Device> deviceReader;
    private @Nullable ResultBlock block;
    private int nextRow;

    /** The key columns are adjacent, and the device changes where any of them does. */
    DeviceResultSet(
            QueryResult result,
            int values,
            int firstKeyColumn,
            int keyColumnCount,
            BiFunction<ResultBlock, Integer, Device> deviceReader) {
        this.result = result;
        this.valueColumns =
                IntStream.range(0, values)
                        .map(i -> result.getColumnNames().indexOf(ALIAS + i))
                        .toArray();
        for (int column : valueColumns) {
            valueTypes.add(column < 0 ? null : result.getColumnType(column));
        }
        this.firstKeyColumn = firstKeyColumn;
        this.keyColumnCount = keyColumnCount;
        this.deviceReader = deviceReader;
    }

    static String formatAliases(List<String> expressions) {
        return IntStream.range(0, expressions.size())
                .mapToObj(i -> expressions.get(i) + " AS " + ALIAS + i)
                .collect(Collectors.joining(", "));
    }

    /** Returns the next rows of one device, or null at the end. */
    public @Nullable DeviceRowRange next() throws IOException {
        if (block == null || nextRow == block.getRowCount()) {
            block = result.fetchBlock();
            nextRow = 0;
        }
        ResultBlock current = block;
        if (current == null) {
            return null;
        }
        int from = nextRow;
        do {
            nextRow++;
        } while (nextRow < current.getRowCount() && isSameDevice(current, from, nextRow));
        @Nullable Column[] values = new Column[valueColumns.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = valueColumns[i] < 0 ? null : current.getColumn(valueColumns[i]);
        }
        return new DeviceRowRange(
                deviceReader.apply(current, from), current, valueTypes, values, from, nextRow);
    }

    /** Visits every row, and closes the result. */
    public void forEach(DeviceRowRange.Visitor visitor) throws IOException {
        try (DeviceResultSet self = this) {
            for (DeviceRowRange rows = self.next(); rows != null; rows = self.next()) {
                rows.forEach(visitor);
            }
        }
    }

    @Override
    public void close() throws IOException {
        result.close();
    }

    private boolean isSameDevice(ResultBlock rows, int firstRow, int secondRow) {
        for (int i = firstKeyColumn; i < firstKeyColumn + keyColumnCount; i++) {
            Column key = rows.getColumn(i);
            if (key.isNull(firstRow)
                    ? !key.isNull(secondRow)
                    : key.isNull(secondRow)
                            || !key.getBinary(firstRow).equals(key.getBinary(secondRow))) {
                return false;
            }
        }
        return true;
    }
}
