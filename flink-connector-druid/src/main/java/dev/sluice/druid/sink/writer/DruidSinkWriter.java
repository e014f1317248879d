package dev.sluice.druid.sink.writer;

import static java.util.Objects.requireNonNull;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.common.converter.ToRowDataConverter;
import dev.sluice.common.sink.InvalidRowHandler;
import dev.sluice.common.sink.SinkMetrics;
import dev.sluice.druid.client.DruidClient;
import dev.sluice.druid.client.model.Granularity;
import dev.sluice.druid.client.model.Interval;
import dev.sluice.druid.converter.DruidRow;
import dev.sluice.druid.sink.CommitConfig;
import dev.sluice.druid.sink.DruidSinkConfig;
import dev.sluice.druid.sink.IngestionMode;
import dev.sluice.druid.sink.committable.DruidCommittable;
import dev.sluice.druid.sink.committable.DruidWriteResult;
import dev.sluice.druid.sink.committer.CommitExecutor;
import dev.sluice.druid.sink.committer.CommitMetrics;
import dev.sluice.druid.sink.storage.PendingDirectory;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.api.connector.sink2.CommittingSinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Validates rows, and buffers the valid ones into write results. */
@Internal
public final class DruidSinkWriter<T> implements CommittingSinkWriter<T, DruidWriteResult> {
    private static final Logger LOG = LoggerFactory.getLogger(DruidSinkWriter.class);

    /** The maximum delay until an idle writer detects a failed asynchronous commit. */
    private static final long TIMER_PERIOD_MILLIS = 1_000;

    private final ToRowDataConverter<T> converter;
    private final DruidRow row;
    private final Granularity segmentGranularity;
    private final DruidClient druid;
    private final ColumnTypeValidator columnTypes;
    private final SinkMetrics metrics;
    private final InvalidRowHandler invalidRows;
    private final ChunkBuffer buffer;
    private final ChunkHandler handler;
    private final ProcessingTimeService clock;
    private final long intervalMillis;
    private long lastEmptyMillis;
    private @Nullable ScheduledFuture<?> timer;

    /**
     * Fails before the first row if an address, credential, directory or column type is invalid.
     */
    public DruidSinkWriter(
            DruidSinkConfig config,
            CommitConfig commitConfig,
            ToRowDataConverter<T> converter,
            WriterInitContext context)
            throws IOException {
        AtomicReference<LongSupplier> bufferedBytes = new AtomicReference<>(() -> 0);
        this.converter = converter;
        this.segmentGranularity = config.getSchemaConfig().getSegmentGranularity();
        this.row = config.getSchemaConfig().createRow();
        this.metrics =
                new SinkMetrics(
                        context.metricGroup(),
                        () -> requireNonNull(bufferedBytes.get()).getAsLong());
        this.clock = context.getProcessingTimeService();
        this.intervalMillis = config.getBufferConfig().getFlushInterval().toMillis();

        this.druid =
                config.getConnectionConfig().connect(config.getRetryPolicy(), metrics::recordRetry);
        DruidClient initialClient =
                context.getTaskInfo().getAttemptNumber() == 0
                        ? config.getConnectionConfig()
                                .connect(
                                        config.getRetryPolicy().forInitialConnection(),
                                        metrics::recordRetry)
                        : druid;
        initialClient.getOverlord().checkConnection();
        initialClient.getCoordinator().checkConnection();
        LOG.info(
                "Connected to {} in {} mode",
                config.getConnectionConfig().getNamespace(),
                config.getIngestionMode());
        this.columnTypes = new ColumnTypeValidator(config);
        if (config.getSchemaConfig().getDatasourceTemplate().isFixed()) {
            columnTypes.validateDatasource(
                    config.getSchemaConfig().getDatasourceTemplate().toString(), initialClient);
        }
        if (config.getIngestionMode() == IngestionMode.SEGMENTS) {
            SegmentModeValidator.validateCluster(
                    druid.getOverlord(), requireNonNull(config.getPendingDirectory()));
        }
        PendingDirectory files =
                commitConfig.getPendingDirectory() == null
                        ? null
                        : new PendingDirectory(commitConfig.getPendingDirectory());
        if (files != null) {
            files.checkWritable();
        }
        this.buffer =
                config.getIngestionMode() == IngestionMode.SEGMENTS
                        ? new SegmentChunkBuffer(
                                config, requireNonNull(files), druid.getCoordinator())
                        : new JsonChunkBuffer(config, files);
        bufferedBytes.set(buffer::getSizeInBytes);
        this.invalidRows = config.getInvalidRowConfig().createHandler(metrics);
        if (commitConfig.getTrigger() == CommitConfig.CommitTrigger.ON_FLUSH) {
            CommitMetrics commitMetrics = new CommitMetrics(context.metricGroup());
            this.handler =
                    new AtLeastOnceChunkHandler(
                            config,
                            new CommitExecutor(
                                    config,
                                    commitConfig,
                                    druid,
                                    commitMetrics,
                                    DruidCommittable.NO_CHECKPOINT));
            this.lastEmptyMillis = clock.getCurrentProcessingTime();
            onTimer(lastEmptyMillis);
        } else {
            this.handler = new TwoPhaseChunkHandler(commitConfig);
        }
    }

    @Override
    public void write(T element, Context context) throws IOException {
        List<DruidWriteResult> results;
        try {
            row.copyFrom(converter.toRowData(element));
            if (!segmentGranularity.supportsTime(row.getTime())) {
                throw new InvalidRowException(
                        "The row's time, "
                                + Interval.format(row.getTime())
                                + ", is before 1970, which Druid cannot store with this 'segment-granularity'.");
            }
            columnTypes.validateDatasource(row.getDatasource(), druid);
            results = buffer.addRow(row);
        } catch (InvalidRowException e) {
            invalidRows.reject(e, converter.describe(element));
            return;
        }
        if (!results.isEmpty()) {
            sendResults(results);
        }
    }

    @Override
    public void flush(boolean endOfInput) throws IOException {
        sendResults(buffer.flush());
        handler.flush();
        invalidRows.flush();
    }

    @Override
    public Collection<DruidWriteResult> prepareCommit() {
        return handler.prepareCommit();
    }

    @Override
    public void close() throws IOException {
        if (timer != null) {
            timer.cancel(false);
        }
        try (invalidRows) {
            handler.close();
        }
    }

    private void sendResults(List<DruidWriteResult> results) throws IOException {
        long start = clock.getCurrentProcessingTime();
        handler.handleResults(results);
        lastEmptyMillis = clock.getCurrentProcessingTime();
        for (DruidWriteResult result : results) {
            metrics.recordSend(
                    result.getRowCount(), result.getSizeInBytes(), lastEmptyMillis - start);
        }
    }

    private void onTimer(long now) throws IOException {

        if (buffer.getSizeInBytes() == 0
                || (intervalMillis > 0 && now - lastEmptyMillis >= intervalMillis)) {
            sendResults(buffer.flush());
        } else {
            handler.handleResults(List.of());
        }
        long delayMillis =
                intervalMillis > 0
                        ? Math.min(intervalMillis, TIMER_PERIOD_MILLIS)
                        : TIMER_PERIOD_MILLIS;
        timer = clock.registerTimer(clock.getCurrentProcessingTime() + delayMillis, this::onTimer);
    }
}
