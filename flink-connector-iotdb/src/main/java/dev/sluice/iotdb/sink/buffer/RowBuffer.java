package dev.sluice.iotdb.sink.buffer;

import dev.sluice.iotdb.schema.Device;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.memory.DataOutputSerializer;

/**
 * Stores each row as longs: header cells, a presence bit and a cell for each value. Small pages
 * avoid copying on growth, and large heap allocations.
 */
@Internal
@SuppressWarnings("EnumOrdinal") // The ordinals never leave this process.
public final class RowBuffer {
    /** How a row changes its point. */
    public enum Operation {
        /** NULL keeps a stored value. */
        INSERT,
        /** NULL clears a stored value. */
        UPDATE,
        DELETE
    }

    private static final Operation[] OPERATIONS = Operation.values();
    private static final int OFFSET_BITS = 17;
    private static final int LENGTH_BITS = 31;
    private static final int PAGE_BYTES = 1 << OFFSET_BITS;
    private static final int BYTES_PER_DEVICE = 64;
    private static final int TIME = 0;
    private static final int DEVICE_AND_OPERATION = 1;
    private static final int PRESENCE = 2;

    private final boolean[] binary;
    private final int firstValue;
    private final int width;
    private final int pageShift;
    private final List<Device> devices = new ArrayList<>();
    private final Map<Device, Integer> deviceIds = new HashMap<>();
    private long[][] pages = new long[1][];
    private final List<byte[]> textPages = new ArrayList<>();
    private int textPageUsed;
    private int rowCount;
    private boolean insertOnly = true;
    private long textBytes;

    /** {@code binary} says for each value whether its type is binary. */
    public RowBuffer(boolean[] binary) {
        this.binary = binary;
        this.firstValue = PRESENCE + (binary.length + Long.SIZE - 1) / Long.SIZE;
        this.width = firstValue + binary.length;
        this.pageShift =
                Integer.numberOfTrailingZeros(
                        Integer.highestOneBit(Math.max(1, PAGE_BYTES / Long.BYTES / width)));
    }

    /** Appends a row whose values are all NULL, and returns its index. */
    public int addRow(Device device, long time, Operation operation) {
        insertOnly &= operation == Operation.INSERT;
        int row = rowCount++;
        int page = row >>> pageShift;
        if (page == pages.length) {
            pages = Arrays.copyOf(pages, 2 * page);
        }
        if (pages[page] == null) {
            pages[page] = new long[width << pageShift];
        }
        Integer id = deviceIds.get(device);
        if (id == null) {
            id = devices.size();
            deviceIds.put(device, id);
            devices.add(device);
        }
        pages[page][getOffset(row) + TIME] = time;
        pages[page][getOffset(row) + DEVICE_AND_OPERATION] =
                (long) id << Integer.SIZE | operation.ordinal();

        return row;
    }

    public void setBits(int row, int value, long bits) {
        long[] page = pages[row >>> pageShift];
        page[getOffset(row) + PRESENCE + value / Long.SIZE] |= 1L << value;
        page[getOffset(row) + firstValue + value] = bits;
    }

    /** The cell then holds the page, the offset in it, and the length. */
    public void setBytes(int row, int value, byte[] bytes) {
        if (textPages.isEmpty()
                || textPageUsed + bytes.length >= textPages.get(textPages.size() - 1).length) {
            // Pages start small, for small batches. A large value gets a dedicated page.
            int smallPage = (int) Math.min(PAGE_BYTES, textBytes + 2L * bytes.length + 1);
            textPages.add(new byte[bytes.length > PAGE_BYTES / 8 ? bytes.length : smallPage]);
            textBytes += textPages.get(textPages.size() - 1).length;
            textPageUsed = 0;
        }
        long address = (long) (textPages.size() - 1) << OFFSET_BITS | textPageUsed;
        setBits(row, value, address << LENGTH_BITS | bytes.length);
        System.arraycopy(bytes, 0, textPages.get(textPages.size() - 1), textPageUsed, bytes.length);
        textPageUsed += bytes.length;
    }

    public int getRowCount() {
        return rowCount;
    }

    public boolean isInsertOnly() {
        return insertOnly;
    }

    public long getSizeInBytes() {
        return (long) rowCount * width * Long.BYTES
                + textBytes
                + (long) devices.size() * BYTES_PER_DEVICE;
    }

    /** Returns the distinct devices, indexed by {@link #getDeviceId}. */
    List<Device> getDevices() {
        return devices;
    }

    int getDeviceId(int row) {
        return (int) (getCell(row, DEVICE_AND_OPERATION) >>> Integer.SIZE);
    }

    public Device getDevice(int row) {
        return devices.get(getDeviceId(row));
    }

    public Operation getOperation(int row) {
        return OPERATIONS[(int) getCell(row, DEVICE_AND_OPERATION)];
    }

    public long getTimestamp(int row) {
        return getCell(row, TIME);
    }

    public boolean hasValue(int row, int value) {
        return (getCell(row, PRESENCE + value / Long.SIZE) & 1L << value) != 0;
    }

    /** Zero for NULL. */
    public long getBits(int row, int value) {
        return getCell(row, firstValue + value);
    }

    /** Zero for NULL. */
    public int getLength(int row, int value) {
        return (int) getBits(row, value) & Integer.MAX_VALUE;
    }

    /** Copies a binary value that is present. */
    public void copyBytes(int row, int value, byte[] target, int targetOffset) {
        long address = getBits(row, value) >>> LENGTH_BITS;
        System.arraycopy(
                textPages.get((int) (address >>> OFFSET_BITS)),
                (int) address & (PAGE_BYTES - 1),
                target,
                targetOffset,
                getLength(row, value));
    }

    public byte[] getBytes(int row, int value) {
        byte[] bytes = new byte[getLength(row, value)];
        copyBytes(row, value, bytes, 0);
        return bytes;
    }

    public RowBuffer slice(int from, int to) {
        RowBuffer slice = new RowBuffer(binary);
        for (int row = from; row < to; row++) {
            int copy = slice.addRow(getDevice(row), getTimestamp(row), getOperation(row));
            for (int value = 0; value < binary.length; value++) {
                if (hasValue(row, value) && binary[value]) {
                    slice.setBytes(copy, value, getBytes(row, value));
                } else if (hasValue(row, value)) {
                    slice.setBits(copy, value, getBits(row, value));
                }
            }
        }
        return slice;
    }

    /** Writes the rows for {@link #readFrom} in this same process. */
    public void writeTo(DataOutputStream out) throws IOException {
        out.writeBoolean(insertOnly);
        out.writeInt(rowCount);

        out.writeInt(devices.size());
        DataOutputSerializer names =
                new DataOutputSerializer(BYTES_PER_DEVICE * devices.size() + 1);
        for (Device device : devices) {
            device.writeTo(names);
        }
        out.write(names.getSharedBuffer(), 0, names.length());
        ByteBuffer buffer =
                ByteBuffer.allocate((width << pageShift) * Long.BYTES)
                        .order(ByteOrder.nativeOrder());
        for (int row = 0; row < rowCount; row += 1 << pageShift) {
            int cells = Math.min(rowCount - row, 1 << pageShift) * width;
            buffer.asLongBuffer().put(pages[row >>> pageShift], 0, cells);
            out.write(buffer.array(), 0, cells * Long.BYTES);
        }
        out.writeInt(textPages.size());
        for (byte[] page : textPages) {
            out.writeInt(page.length);
            out.write(page);
        }
    }

    /** The result is read-only. */
    public static RowBuffer readFrom(DataInputStream in, boolean[] binary) throws IOException {
        RowBuffer rows = new RowBuffer(binary);
        rows.insertOnly = in.readBoolean();
        rows.rowCount = in.readInt();

        for (int devices = in.readInt(); devices > 0; devices--) {
            rows.devices.add(Device.readFrom(in));
        }
        rows.pages = new long[(rows.rowCount >>> rows.pageShift) + 1][];
        for (int row = 0; row < rows.rowCount; row += 1 << rows.pageShift) {
            long[] page = new long[Math.min(rows.rowCount - row, 1 << rows.pageShift) * rows.width];
            ByteBuffer.wrap(in.readNBytes(page.length * Long.BYTES))
                    .order(ByteOrder.nativeOrder())
                    .asLongBuffer()
                    .get(page);
            rows.pages[row >>> rows.pageShift] = page;
        }
        for (int pages = in.readInt(); pages > 0; pages--) {
            rows.textPages.add(in.readNBytes(in.readInt()));
        }
        return rows;
    }

    private long getCell(int row, int cell) {
        return pages[row >>> pageShift][getOffset(row) + cell];
    }

    private int getOffset(int row) {
        return (row & ((1 << pageShift) - 1)) * width;
    }
}
