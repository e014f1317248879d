package dev.sluice.iotdb.source.continuous;

import dev.sluice.iotdb.converter.DeviceRowRange;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.source.split.DeviceOffset;
import java.util.Map;

/** An event from a {@link DevicePoller} to its reader. */
interface PollEvent {

    /** Rows to emit, each for the first time. */
    final class RowsEvent implements PollEvent {
        final DeviceRowRange rows;
        final int[] rowIndexes;
        final PollContext poll;

        /** The {@code limit} argument of {@link DeviceOffset#markEmitted} for these rows. */
        final long offsetLimit;

        RowsEvent(DeviceRowRange rows, int[] rowIndexes, PollContext poll, long offsetLimit) {
            this.rows = rows;
            this.rowIndexes = rowIndexes;
            this.poll = poll;
            this.offsetLimit = offsetLimit;
        }
    }

    /** The result of the {@link OffsetInitializer}, which precedes all rows. */
    final class InitialOffsetsEvent implements PollEvent {
        final Map<Device, DeviceOffset> offsets;

        InitialOffsetsEvent(Map<Device, DeviceOffset> offsets) {
            this.offsets = offsets;
        }
    }

    /** The end of a poll. */
    final class WatermarkEvent implements PollEvent {
        final long watermarkMillis;
        final boolean idle;

        WatermarkEvent(long watermarkMillis, boolean idle) {
            this.watermarkMillis = watermarkMillis;
            this.idle = idle;
        }
    }
}
