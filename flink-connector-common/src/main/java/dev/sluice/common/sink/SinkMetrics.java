package dev.sluice.common.sink;

import java.util.function.LongSupplier;
import org.apache.flink.annotation.Internal;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.groups.SinkWriterMetricGroup;

/** The FLIP-33 metrics and Sluice's own metrics of one writer. Thread-safe. */
@Internal
public final class SinkMetrics {
    private final SinkWriterMetricGroup group;
    private final Counter retries;
    private final Counter skippedRows;
    private volatile long lastSendMillis;

    public SinkMetrics(SinkWriterMetricGroup group, LongSupplier bufferedBytes) {
        this.group = group;
        this.retries = group.counter("numRetries");
        this.skippedRows = group.counter("numSkippedRows");
        group.gauge("bufferedBytes", bufferedBytes::getAsLong);
        group.setCurrentSendTimeGauge(() -> lastSendMillis);
    }

    public synchronized void recordSend(long rowCount, long bytes, long millis) {
        group.getNumRecordsSendCounter().inc(rowCount);
        group.getNumBytesSendCounter().inc(bytes);
        lastSendMillis = millis;
    }

    public synchronized void recordRetry() {
        retries.inc();
    }

    synchronized void recordInvalidRow(boolean skipped) {
        group.getNumRecordsSendErrorsCounter().inc();
        if (skipped) {
            skippedRows.inc();
        }
    }
}
