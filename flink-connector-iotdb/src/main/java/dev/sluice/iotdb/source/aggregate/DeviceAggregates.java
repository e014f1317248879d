package dev.sluice.iotdb.source.aggregate;

import java.util.Arrays;

/** The partial aggregates of one device in a split. */
final class DeviceAggregates {
    final AggregateAccumulator[] values;
    long rowCount;
    long firstTime = Long.MAX_VALUE;
    long lastTime = Long.MIN_VALUE;

    DeviceAggregates(int measurementCount) {
        values = new AggregateAccumulator[measurementCount];
        Arrays.setAll(values, value -> new AggregateAccumulator());
    }

    void addTime(long time) {
        firstTime = Math.min(firstTime, time);
        lastTime = Math.max(lastTime, time);
    }
}
