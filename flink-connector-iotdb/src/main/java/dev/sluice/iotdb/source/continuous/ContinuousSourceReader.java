package dev.sluice.iotdb.source.continuous;

import dev.sluice.iotdb.source.split.BucketSplit;
import dev.sluice.iotdb.source.split.IoTDBSplit;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.base.source.reader.SingleThreadMultiplexSourceReaderBase;
import org.apache.flink.core.io.InputStatus;

/** Polls the devices of all its bucket splits together, and has one watermark for all of them. */
@Internal
public final class ContinuousSourceReader<T>
        extends SingleThreadMultiplexSourceReaderBase<PollEvent, T, IoTDBSplit, IoTDBSplit> {
    private final ContinuousSplitReader splitReader;
    private final ContinuousRecordEmitter<T> emitter;

    public ContinuousSourceReader(ContinuousSourceConfig<T> config, SourceReaderContext context) {
        this(
                new ContinuousSplitReader(new DevicePoller(config, context.metricGroup())),
                new ContinuousRecordEmitter<>(config, context.metricGroup()),
                context);
    }

    private ContinuousSourceReader(
            ContinuousSplitReader splitReader,
            ContinuousRecordEmitter<T> emitter,
            SourceReaderContext context) {
        super(() -> splitReader, emitter, context.getConfiguration(), context);
        this.splitReader = splitReader;
        this.emitter = emitter;
    }

    /** Restored and assigned splits arrive separately, and a watermark must cover both. */
    @Override
    public void addSplits(List<IoTDBSplit> splits) {
        splits.forEach(split -> emitter.addSplit(split.castTo(BucketSplit.class)));
    }

    @Override
    public void notifyNoMoreSplits() {
        List<IoTDBSplit> splits = emitter.copySplits();
        if (!splits.isEmpty() && getNumberOfCurrentlyAssignedSplits() == 0) {
            super.addSplits(splits);
        }
        super.notifyNoMoreSplits();
    }

    @Override
    public InputStatus pollNext(ReaderOutput<T> output) throws Exception {
        emitter.setMainOutput(output);
        InputStatus status = super.pollNext(output);
        if (status == InputStatus.END_OF_INPUT) {
            // The reader has no split. Finishing would emit the maximum watermark.
            output.markIdle();
            return InputStatus.NOTHING_AVAILABLE;
        }
        return status;
    }

    @Override
    public List<IoTDBSplit> snapshotState(long checkpointId) {
        return emitter.copySplits();
    }

    @Override
    public void pauseOrResumeSplits(Collection<String> toPause, Collection<String> toResume) {
        // The reader has one watermark, so watermark alignment pauses it as a whole.
    }

    @Override
    public void close() throws Exception {
        splitReader.abortFetch();
        super.close();
    }

    @Override
    protected void onSplitFinished(Map<String, IoTDBSplit> finishedSplits) {
        // A bucket split never finishes.
    }

    @Override
    protected IoTDBSplit initializedState(IoTDBSplit split) {
        return split;
    }

    @Override
    protected IoTDBSplit toSplitType(String splitId, IoTDBSplit split) {
        return split;
    }
}
