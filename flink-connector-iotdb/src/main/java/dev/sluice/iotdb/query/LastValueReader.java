package dev.sluice.iotdb.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.iotdb.client.QueryResult;
import dev.sluice.iotdb.client.ResultBlock;
import dev.sluice.iotdb.client.Session;
import dev.sluice.iotdb.client.TreePaths;
import dev.sluice.iotdb.converter.DeviceRowRange;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.schema.Measurement;
import dev.sluice.iotdb.schema.TimeRange;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.tsfile.block.column.Column;
import org.apache.tsfile.enums.TSDataType;
import org.apache.tsfile.read.common.block.column.BinaryColumn;
import org.apache.tsfile.read.common.block.column.BooleanColumn;
import org.apache.tsfile.read.common.block.column.DoubleColumn;
import org.apache.tsfile.read.common.block.column.FloatColumn;
import org.apache.tsfile.read.common.block.column.IntColumn;
import org.apache.tsfile.read.common.block.column.LongColumn;
import org.apache.tsfile.utils.Binary;
import org.jspecify.annotations.Nullable;

/** Reads each measurement's last non-NULL value. */
final class LastValueReader {
    private static final int SERIES = 1;
    private static final int VALUE = 2;
    private static final int TYPE = 3;

    private LastValueReader() {}

    /** Uses aggregates, which the server computes from its files. */
    static void readFromAggregates(
            Dialect dialect,
            Session session,
            List<Device> group,
            List<Measurement> values,
            Dialect.RowVisitor visitor)
            throws IOException {
        List<Dialect.AggregateFunction> functions =
                List.of(Dialect.AggregateFunction.LAST_VALUE, Dialect.AggregateFunction.LAST_TIME);
        new DeviceRowIterator(
                        List.of(new DeviceQuery(group, TimeRange.ALL, List.of())),
                        query -> dialect.queryAggregates(session, query, values, functions))
                .forEach((rows, row) -> {
                    OptionalLong newest =
                            rows.streamLongs(row, values.size(), 2 * values.size()).max();
                    if (newest.isPresent()) {
                        visitor.visit(rows, row, newest.getAsLong());
                    }
                });
    }

    /**
     * Parses a {@code SELECT LAST} result, which has one row with a text value for each series. It
     * is served from the last cache, at a fifth of the cost of aggregates.
     */
    static void readFromLastQuery(
            QueryResult result, List<Measurement> values, Dialect.RowVisitor visitor)
            throws IOException {
        Map<String, Integer> valueIndexes = new HashMap<>();
        values.forEach(value -> valueIndexes.put(value.getName(), valueIndexes.size()));
        Map<Device, LastValueRow> devices = new HashMap<>();
        result.forEach((block, row) -> {
            List<String> series = TreePaths.parseLevels(block.getText(SERIES, row));
            int leaf = series.size() - 1;
            devices.computeIfAbsent(
                            new Device(series.subList(0, leaf)),
                            device -> new LastValueRow(values.size()))
                    .add(requireNonNull(valueIndexes.get(series.get(leaf))), block, row);
        });
        for (Map.Entry<Device, LastValueRow> device : devices.entrySet()) {
            device.getValue().visit(device.getKey(), visitor);
        }
    }

    /** Java's string form of a number parses back to the same number. */
    private static Column parseColumn(TSDataType type, String text) {
        Optional<boolean[]> noNulls = Optional.empty();
        switch (type) {
            case BOOLEAN:
                return new BooleanColumn(1, noNulls, new boolean[] {Boolean.parseBoolean(text)});
            case INT32:
            case DATE:
                return new IntColumn(1, noNulls, new int[] {Integer.parseInt(text)});
            case INT64:
            case TIMESTAMP:
                return new LongColumn(1, noNulls, new long[] {Long.parseLong(text)});
            case FLOAT:
                return new FloatColumn(1, noNulls, new float[] {Float.parseFloat(text)});
            case DOUBLE:
                return new DoubleColumn(1, noNulls, new double[] {Double.parseDouble(text)});
            default:
                return new BinaryColumn(1, noNulls, new Binary[] {new Binary(text, UTF_8)});
        }
    }

    /** One device's values, as a single row. */
    private static final class LastValueRow {
        private final @Nullable TSDataType[] types;
        private final @Nullable Column[] values;
        private long newest = Long.MIN_VALUE;

        LastValueRow(int width) {
            this.types = new TSDataType[width];
            this.values = new Column[width];
        }

        void add(int valueIndex, ResultBlock block, int row) {
            TSDataType type = TSDataType.valueOf(block.getText(TYPE, row));
            types[valueIndex] = type;
            values[valueIndex] = parseColumn(type, block.getText(VALUE, row));
            newest = Math.max(newest, block.getColumn(0).getLong(row));
        }

        void visit(Device device, Dialect.RowVisitor visitor) throws IOException {
            Column time = new LongColumn(1, Optional.empty(), new long[] {newest});
            ResultBlock row = new ResultBlock(new Column[] {time}, 1, 0);
            visitor.visit(
                    new DeviceRowRange(device, row, Arrays.asList(types), values, 0, 1), 0, newest);
        }
    }
}
