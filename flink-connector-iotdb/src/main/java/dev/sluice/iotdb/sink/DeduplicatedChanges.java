package dev.sluice.iotdb.sink;

import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.sink.buffer.DeviceRowGroup;
import dev.sluice.iotdb.sink.buffer.RowBuffer;
import dev.sluice.iotdb.sink.buffer.RowBuffer.Operation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * Keeps, for each (device, timestamp) of a batch, the last update or delete and the inserts after
 * it. Earlier changes have no effect.
 */
final class DeduplicatedChanges {
    final List<DeviceRowGroup> deletes = new ArrayList<>();
    final List<DeviceRowGroup> replacements = new ArrayList<>();

    /** To be applied after the deletes and replacements. */
    final List<DeviceRowGroup> inserts = new ArrayList<>();

    DeduplicatedChanges(RowBuffer batch, List<DeviceRowGroup> groups) {
        for (DeviceRowGroup group : groups) {
            int[] effective = findEffectiveRows(batch, group.getRows());
            addMatchingRows(
                    group.getDevice(),
                    effective,
                    row -> batch.getOperation(row) == Operation.DELETE,
                    deletes);
            addMatchingRows(
                    group.getDevice(),
                    effective,
                    row -> batch.getOperation(row) == Operation.UPDATE,
                    replacements);
            addMatchingRows(
                    group.getDevice(),
                    effective,
                    row -> batch.getOperation(row) == Operation.INSERT,
                    inserts);
        }
    }

    private static int[] findEffectiveRows(RowBuffer batch, int[] rows) {
        int[] effective = new int[rows.length];
        int count = 0;
        for (int row : rows) {
            while (batch.getOperation(row) != Operation.INSERT
                    && count > 0
                    && batch.getTimestamp(effective[count - 1]) == batch.getTimestamp(row)) {
                count--;
            }
            effective[count++] = row;
        }
        return Arrays.copyOf(effective, count);
    }

    static void addMatchingRows(
            Device device, int[] rows, IntPredicate filter, List<DeviceRowGroup> groups) {
        int[] matchingRows = Arrays.stream(rows).filter(filter).toArray();
        if (matchingRows.length > 0) {
            groups.add(new DeviceRowGroup(device, matchingRows));
        }
    }
}
