package dev.sluice.iotdb.source.continuous;

import static java.util.Objects.requireNonNull;

import dev.sluice.common.converter.FromRowDataConverter;
import dev.sluice.iotdb.converter.DeviceRowConverter;
import dev.sluice.iotdb.converter.DeviceRowRange;
import dev.sluice.iotdb.query.ReadSpec;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.source.split.BucketSplit;
import dev.sluice.iotdb.source.split.DeviceOffset;
import dev.sluice.iotdb.source.split.IoTDBSplit;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.connector.base.source.reader.RecordEmitter;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.groups.SourceReaderMetricGroup;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Emits rows and watermarks, and records the emitted rows in the splits that are checkpointed.
 *
 * <p>It uses the reader's main output. Flink combines the watermarks of split outputs by their
 * minimum, so buckets without a device would hold the watermark back.
 */
final class ContinuousRecordEmitter<T> implements RecordEmitter<PollEvent, T, IoTDBSplit> {
    private static final Logger LOG = LoggerFactory.getLogger(ContinuousRecordEmitter.class);

    private final ReadSpec readSpec;
    private final FromRowDataConverter<T> converter;
    private final WatermarkConverterFactory.Converter watermarkConverter;
    private final Counter recordsIn;
    private final Counter lateRowCounter;
    private final Counter futureRowCounter;
    private final Map<Integer, BucketSplit> buckets = new TreeMap<>();
    private @Nullable SourceOutput<T> mainOutput;
    private @Nullable DeviceRowConverter rowConverter;
    private int nextRow;
    private long newestMillis = Long.MIN_VALUE;
    private long watermarkMillis = Long.MIN_VALUE;

    ContinuousRecordEmitter(ContinuousSourceConfig<T> config, SourceReaderMetricGroup metrics) {
        this.readSpec = config.readSpec;
        this.converter = config.converter;
        this.watermarkConverter = config.watermarkFactory.createConverter(metrics);
        this.recordsIn = metrics.getIOMetricGroup().getNumRecordsInCounter();
        this.lateRowCounter = metrics.counter("numLateRows");
        this.futureRowCounter = metrics.counter("numFutureRows");
    }

    void addSplit(BucketSplit split) {
        buckets.put(split.getBucket(), split);
    }

    List<IoTDBSplit> copySplits() {
        return buckets.values().stream().map(BucketSplit::copy).collect(Collectors.toList());
    }

    void setMainOutput(SourceOutput<T> output) {
        mainOutput = output;
    }

    @Override
    public void emitRecord(PollEvent event, SourceOutput<T> splitOutput, IoTDBSplit splitState)
            throws IOException {
        if (event instanceof PollEvent.RowsEvent) {
            emitNextRow((PollEvent.RowsEvent) event, requireNonNull(mainOutput));
            return;
        }
        // SourceReaderBase has counted this event as a row.
        recordsIn.dec();
        if (event instanceof PollEvent.InitialOffsetsEvent) {
            ((PollEvent.InitialOffsetsEvent) event)
                    .offsets.forEach((device, offset) -> getOffsets(device).put(device, offset));
            buckets.values().forEach(bucket -> bucket.started = true);
        } else {
            emitWatermark((PollEvent.WatermarkEvent) event, requireNonNull(mainOutput));
        }
    }

    private void emitNextRow(PollEvent.RowsEvent event, SourceOutput<T> output) throws IOException {
        int row = event.rowIndexes[nextRow++];
        if (nextRow == event.rowIndexes.length) {
            nextRow = 0;
        }
        DeviceRowRange rows = event.rows;
        PollContext poll = event.poll;
        long time = rows.getTimestamp(row);
        getOffsets(rows.getDevice())
                .computeIfAbsent(rows.getDevice(), device -> new DeviceOffset(Long.MIN_VALUE))
                .markEmitted(time, poll.lateness, event.offsetLimit);
        if (rowConverter == null) {
            rowConverter =
                    readSpec.createRowConverter(
                            readSpec.getSelectedMeasurements(false), poll.precision);
        }
        RowData data = rowConverter.convertRow(rows, row);
        long millis = poll.toMillis(time);
        // A WATERMARK clause's generator never goes back, and its UTC offset depends on the date.
        if (millis > newestMillis && !poll.isFarFuture(time)) {
            newestMillis = millis;
            watermarkConverter.observe(data, millis);
        }
        if (time > poll.horizon) {
            countFutureRow(rows.getDevice(), millis);
        }
        if (millis <= watermarkMillis) {
            lateRowCounter.inc();
        }
        output.markActive();
        output.collect(converter.fromRowData(data), millis);
    }

    /** Logs only when the count is a power of two. */
    private void countFutureRow(Device device, long millis) {
        futureRowCounter.inc();
        if (Long.bitCount(futureRowCounter.getCount()) == 1) {
            LOG.info(
                    "Device {} has a row at {}, ahead of this reader's clock plus"
                            + " 'scan.continuous.max-clock-skew'. It is emitted without advancing the"
                            + " watermark (numFutureRows = {}).",
                    device,
                    Instant.ofEpochMilli(millis),
                    futureRowCounter.getCount());
        }
    }

    private void emitWatermark(PollEvent.WatermarkEvent event, SourceOutput<T> output) {
        long watermark =
                event.watermarkMillis > watermarkMillis
                        ? watermarkConverter.convert(event.watermarkMillis)
                        : Long.MIN_VALUE;
        if (watermark > Long.MIN_VALUE) {
            watermarkMillis = event.watermarkMillis;
            output.emitWatermark(new Watermark(watermark));
        }
        if (event.idle) {
            output.markIdle();
        }
    }

    private Map<Device, DeviceOffset> getOffsets(Device device) {
        return requireNonNull(buckets.get(BucketSplit.computeBucket(device))).getOffsets();
    }
}
