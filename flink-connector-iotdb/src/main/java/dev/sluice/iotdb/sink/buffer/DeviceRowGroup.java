package dev.sluice.iotdb.sink.buffer;

import dev.sluice.iotdb.schema.Device;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.apache.flink.annotation.Internal;

/** Rows of one device in time order. Rows with the same time keep the order they arrived in. */
@Internal
public final class DeviceRowGroup {
    private final Device device;

    /** Row indexes in the batch's {@link RowBuffer}. */
    private final int[] rows;

    public DeviceRowGroup(Device device, int[] rows) {
        this.device = device;
        this.rows = rows;
    }

    public int[] getRows() {
        return rows;
    }

    public int getRowCount() {
        return rows.length;
    }

    public Device getDevice() {
        return device;
    }

    /** Returns one group for each device of {@code batch}. */
    public static List<DeviceRowGroup> groupByDevice(RowBuffer batch) {
        int[] sizes = new int[batch.getDevices().size()];
        for (int row = 0; row < batch.getRowCount(); row++) {
            sizes[batch.getDeviceId(row)]++;
        }
        int[][] rows = new int[sizes.length][];
        Arrays.setAll(rows, device -> new int[sizes[device]]);
        Arrays.fill(sizes, 0);
        long[] previousTime = new long[sizes.length];
        Arrays.fill(previousTime, Long.MIN_VALUE);
        BitSet unsorted = new BitSet();
        for (int row = 0; row < batch.getRowCount(); row++) {
            int device = batch.getDeviceId(row);
            rows[device][sizes[device]++] = row;
            if (batch.getTimestamp(row) < previousTime[device]) {
                unsorted.set(device);
            }
            previousTime[device] = batch.getTimestamp(row);
        }
        List<DeviceRowGroup> groups = new ArrayList<>(rows.length);
        for (int device = 0; device < rows.length; device++) {
            groups.add(
                    new DeviceRowGroup(
                            batch.getDevices().get(device),
                            unsorted.get(device) ? sortByTime(rows[device], batch) : rows[device]));
        }
        return groups;
    }

    public DeviceRowGroup slice(int from, int to) {
        return new DeviceRowGroup(device, Arrays.copyOfRange(rows, from, to));
    }

    /** A stable sort without boxing: each key packs the row's time rank and its index. */
    private static int[] sortByTime(int[] rows, RowBuffer batch) {
        long[] times = Arrays.stream(rows).mapToLong(batch::getTimestamp).sorted().toArray();
        long[] keys = new long[rows.length];
        Arrays.setAll(
                keys,
                i ->
                        (long) Arrays.binarySearch(times, batch.getTimestamp(rows[i]))
                                        << Integer.SIZE
                                | rows[i]);
        Arrays.sort(keys);
        return Arrays.stream(keys).mapToInt(key -> (int) key).toArray();
    }
}
