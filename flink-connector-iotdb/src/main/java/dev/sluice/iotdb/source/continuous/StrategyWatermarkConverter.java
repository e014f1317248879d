package dev.sluice.iotdb.source.continuous;

import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkGeneratorSupplier;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.clock.RelativeClock;
import org.apache.flink.util.clock.SystemClock;

/**
 * Derives the offset of a WATERMARK clause from IoTDB's time, by evaluating it on the newest row.
 */
final class StrategyWatermarkConverter
        implements WatermarkConverterFactory.Converter, WatermarkOutput {
    private final WatermarkGenerator<RowData> generator;
    private long clauseWatermark = Long.MIN_VALUE;
    private long newestMillis;

    StrategyWatermarkConverter(WatermarkStrategy<RowData> clause, MetricGroup metrics) {
        this.generator =
                clause.createWatermarkGenerator(
                        new WatermarkGeneratorSupplier.Context() {
                            @Override
                            public MetricGroup getMetricGroup() {
                                return metrics;
                            }

                            @Override
                            public RelativeClock getInputActivityClock() {
                                return SystemClock.getInstance();
                            }
                        });
    }

    @Override
    public void observe(RowData row, long epochMillis) {
        generator.onEvent(row, epochMillis, this);
        generator.onPeriodicEmit(this);
        newestMillis = epochMillis;
    }

    @Override
    public long convert(long epochMillis) {
        return clauseWatermark == Long.MIN_VALUE
                ? Long.MIN_VALUE
                : clauseWatermark - Math.max(0, newestMillis - epochMillis);
    }

    @Override
    public void emitWatermark(Watermark watermark) {
        clauseWatermark = Math.max(clauseWatermark, watermark.getTimestamp());
    }

    @Override
    public void markIdle() {
        // The reader derives idleness from its devices.
    }

    @Override
    public void markActive() {
        // See markIdle().
    }
}
