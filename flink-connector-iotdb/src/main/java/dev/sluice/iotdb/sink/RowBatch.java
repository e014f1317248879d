package dev.sluice.iotdb.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.common.sink.writer.Batch;
import dev.sluice.iotdb.client.Precision;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.schema.Measurement;
import dev.sluice.iotdb.schema.TableMapping;
import dev.sluice.iotdb.schema.TableModelLayout;
import dev.sluice.iotdb.sink.buffer.RowBuffer;
import dev.sluice.iotdb.sink.buffer.RowBuffer.Operation;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;
import org.apache.tsfile.enums.TSDataType;
import org.jspecify.annotations.Nullable;

/** Validates rows and encodes them into a {@link RowBuffer}. Only the task thread adds rows. */
final class RowBatch implements Batch<Device, RowBatch> {
    /** Reserved for the parts of a request other than one row's values. */
    private static final int REQUEST_OVERHEAD_BYTES = 64 * 1024;

    private final IoTDBSinkConfig config;
    private final RowBuffer rows;
    private final TableMapping table;
    private final Measurement[] values;
    private final boolean[] binary;
    private final Precision precision;
    private final long maxRowBytes;
    private final MonotonicTimestampGenerator clock;
    private final Operation onInsert;
    private final Operation onUpdate;
    private final boolean keepsNullRows;

    private final boolean[] present;
    private final long[] bits;
    private final byte[][] bytes;

    RowBatch(
            IoTDBSinkConfig config,
            Precision precision,
            long maxRowBytes,
            MonotonicTimestampGenerator clock,
            RowBuffer rows) {
        this.config = config;
        this.rows = rows;
        this.table = config.getTable();
        this.onInsert = config.insertClearsNulls ? Operation.UPDATE : Operation.INSERT;
        this.onUpdate = config.updateClearsNulls ? Operation.UPDATE : Operation.INSERT;
        this.values = table.getMeasurements().toArray(new Measurement[0]);
        this.binary = config.createBinaryFlags();
        this.precision = precision;
        this.maxRowBytes = maxRowBytes;
        this.clock = clock;
        this.keepsNullRows = table.getLayout() instanceof TableModelLayout;
        this.present = new boolean[values.length];
        this.bits = new long[values.length];
        this.bytes = new byte[values.length][];
    }

    static long computeMaxRowBytes(int maxRequestBytes) {
        return Math.max(maxRequestBytes - REQUEST_OVERHEAD_BYTES, maxRequestBytes / 2);
    }

    RowBuffer getBuffer() {
        return rows;
    }

    @Override
    public int getRowCount() {
        return rows.getRowCount();
    }

    @Override
    public long getSizeInBytes() {
        return rows.getSizeInBytes();
    }

    @Override
    public RowBatch slice(int from, int to) {
        return new RowBatch(config, precision, maxRowBytes, clock, rows.slice(from, to));
    }

    @Override
    public void add(Device device, RowData row) throws InvalidRowException {
        Operation operation = toOperation(row.getRowKind());
        if (table.hasTime() && row.isNullAt(table.getTimeIndex())) {
            throw new InvalidRowException("The time column is NULL.");
        }
        // All checks precede the first write, so that an invalid row leaves the buffer unchanged.
        boolean hasValues = operation != Operation.DELETE && convertValues(row);
        if (!hasValues && !keepsNullRows && operation != Operation.DELETE) {
            if (operation == Operation.INSERT) {
                return;
            }
            operation = Operation.DELETE;
        }
        long time =
                table.hasTime()
                        ? table.getTimeCodec().toTimestamp(row, table.getTimeIndex(), precision)
                        : clock.nextTimestamp(device);
        int index = rows.addRow(device, time, operation);
        for (int i = 0; hasValues && i < values.length; i++) {
            if (present[i] && binary[i]) {
                rows.setBytes(index, i, bytes[i]);
            } else if (present[i]) {
                rows.setBits(index, i, bits[i]);
            }
        }
    }

    @Override
    public Map<String, @Nullable Object> describe(int row) {
        Map<String, @Nullable Object> columns = new LinkedHashMap<>();
        List<String> names = table.getRowType().getFieldNames();
        List<@Nullable String> keys =
                table.getLayout().findKeyValues(rows.getDevice(row)).orElseThrow();
        for (int i = 0; i < keys.size(); i++) {
            columns.put(table.getLayout().getKeyColumns().get(i).getName(), keys.get(i));
        }
        if (table.hasTime()) {
            columns.put(
                    names.get(table.getTimeIndex()),
                    Instant.EPOCH.plus(rows.getTimestamp(row), precision.getUnit()));
        }
        for (int i = 0; i < values.length; i++) {
            columns.put(
                    names.get(values[i].getIndex()),
                    rows.hasValue(row, i) ? describeValue(row, i) : null);
        }
        return columns;
    }

    private Object describeValue(int row, int value) {
        if (!binary[value]) {
            return values[value].decodeBits(rows.getBits(row, value), precision);
        }
        byte[] content = rows.getBytes(row, value);
        return values[value].getStoredType() == TSDataType.BLOB
                ? content
                : new String(content, UTF_8);
    }

    /** Returns whether any value is present. */
    private boolean convertValues(RowData row) throws InvalidRowException {
        boolean hasValues = false;
        long size = 0;
        for (int i = 0; i < values.length; i++) {
            present[i] = !row.isNullAt(values[i].getIndex());
            hasValues |= present[i];
            if (present[i] && binary[i]) {
                bytes[i] = values[i].encodeBytes(row);
                size += bytes[i].length;
            } else if (present[i]) {
                bits[i] = values[i].encodeBits(row, precision);
            }
        }
        if (size > maxRowBytes) {
            throw new InvalidRowException(
                    String.format(
                            "The row has %d bytes, and the limit is %d. The limit derives from the smaller of the"
                                    + " server's dn_thrift_max_frame_size and 'connection.max-frame-size'.",
                            size, maxRowBytes));
        }
        return hasValues;
    }

    private Operation toOperation(RowKind kind) {
        if (kind == RowKind.INSERT) {
            return onInsert;
        }
        // An UPDATE_BEFORE deletes too: the row that follows it may have another key.
        return kind == RowKind.UPDATE_AFTER ? onUpdate : Operation.DELETE;
    }
}
