package dev.sluice.iotdb.sink;

import static java.util.Objects.requireNonNull;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.common.client.RetriableException;
import dev.sluice.common.converter.ToRowDataConverter;
import dev.sluice.common.sink.InvalidRowHandler;
import dev.sluice.common.sink.writer.BatchBisector;
import dev.sluice.common.sink.writer.BatchSender;
import dev.sluice.common.sink.writer.KeyOrderedSinkWriter;
import dev.sluice.common.sink.writer.SinkBackend;
import dev.sluice.common.sink.writer.WriterConfig;
import dev.sluice.iotdb.client.Connection;
import dev.sluice.iotdb.client.Precision;
import dev.sluice.iotdb.client.Session;
import dev.sluice.iotdb.client.TreePaths;
import dev.sluice.iotdb.query.Dialect;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.schema.DeviceCache;
import dev.sluice.iotdb.schema.DeviceLayout;
import dev.sluice.iotdb.schema.Measurement;
import dev.sluice.iotdb.schema.TableModelLayout;
import dev.sluice.iotdb.schema.TreeModelLayout;
import dev.sluice.iotdb.sink.buffer.RowBuffer;
import dev.sluice.iotdb.sink.durability.BatchJournal;
import dev.sluice.iotdb.sink.durability.DataNodeFlusher;
import dev.sluice.iotdb.sink.request.ModelWriter;
import dev.sluice.iotdb.sink.request.SeriesTypeValidator;
import dev.sluice.iotdb.sink.request.TableModelWriter;
import dev.sluice.iotdb.sink.request.TreeModelWriter;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The IoTDB backend of {@link KeyOrderedSinkWriter}.
 *
 * <p>By default the server acknowledges rows before they are on disk. Acknowledged batches stay in
 * a {@link BatchJournal} until the {@link DataNodeFlusher} succeeds, which each checkpoint awaits.
 * If a node may have restarted in between, they are resent.
 */
@Internal
public final class IoTDBSinkBackend implements SinkBackend<Device, RowBatch> {
    private static final Logger LOG = LoggerFactory.getLogger(IoTDBSinkBackend.class);

    private static final String MISSING_DATABASE = "sluice_privilege_check";

    private final IoTDBSinkConfig config;
    private final DeviceLayout layout;
    private final Supplier<ModelWriter> writerFactory;
    private final Connection controlConnection;
    private final IoTDBBatchSender resender;
    private final DataNodeFlusher flusher;
    private final @Nullable BatchJournal journal;
    private final DeviceCache devices;
    private @Nullable Function<RowBuffer, RowBatch> batchFactory;
    private volatile boolean retriableErrorSeen;
    private boolean mustResend;

    private IoTDBSinkBackend(IoTDBSinkConfig config) throws IOException {
        this.config = config;
        this.layout = config.getTable().getLayout();
        List<Measurement> measurements = config.getTable().getMeasurements();
        if (layout instanceof TreeModelLayout) {
            SeriesTypeValidator typeValidator =
                    new SeriesTypeValidator(
                            (TreeModelLayout) layout, measurements, config.allowRounding);
            this.writerFactory =
                    () -> new TreeModelWriter(measurements, config.aligned, typeValidator);
        } else {
            this.writerFactory =
                    () -> new TableModelWriter((TableModelLayout) layout, measurements);
        }
        this.devices = new DeviceCache(layout);
        this.controlConnection = new Connection(config.getConnection());
        this.resender = new IoTDBBatchSender(config, writerFactory.get());
        this.flusher = new DataNodeFlusher(config.getConnection());
        this.journal =
                config.maxUnflushedBytes == IoTDBSinkConfig.NEVER_FLUSH ? null : new BatchJournal();
    }

    public static <T> SinkWriter<T> openWriter(
            IoTDBSinkConfig config,
            ToRowDataConverter<T> converter,
            WriterConfig writerConfig,
            WriterInitContext context)
            throws IOException {
        return KeyOrderedSinkWriter.open(
                converter, new IoTDBSinkBackend(config), writerConfig, context);
    }

    @Override
    public void open() throws IOException {
        Session session = controlConnection.getSession();
        if (journal != null) {
            connectToNodes();
        }
        Precision precision = session.getPrecision();
        MonotonicTimestampGenerator clock =
                new MonotonicTimestampGenerator(
                        () -> System.currentTimeMillis() * precision.getUnitsPerMilli());
        if (!config.getTable().hasTime()) {
            Dialect dialect = Dialect.create(layout);
            dialect.forEachNewestTimeSince(
                    session,
                    System.currentTimeMillis() * precision.getUnitsPerMilli(),
                    config.getTable().getMeasurements(),
                    clock::recordStoredTimestamp);
        }
        long maxRowBytes = RowBatch.computeMaxRowBytes(session.getMaxRequestBytes());
        batchFactory = buffer -> new RowBatch(config, precision, maxRowBytes, clock, buffer);
    }

    @Override
    public Device extractKey(RowData row) throws InvalidRowException {
        return devices.getDevice(row);
    }

    @Override
    public RowBatch createBatch() {
        return requireNonNull(batchFactory).apply(new RowBuffer(config.createBinaryFlags()));
    }

    @Override
    public BatchSender<RowBatch> createSender() {
        IoTDBBatchSender sender = new IoTDBBatchSender(config, writerFactory.get());
        return new BatchSender<>() {
            @Override
            public void send(RowBatch batch) throws IOException {
                try {
                    sender.send(batch.getBuffer());
                } catch (RetriableException e) {
                    retriableErrorSeen = true;
                    throw e;
                }
                if (journal != null) {
                    journal.append(batch.getBuffer());
                }
            }

            @Override
            public void close() {
                sender.close();
            }
        };
    }

    /** Also after an error: a job without checkpoints would otherwise resend only at its end. */
    @Override
    public boolean needsSync() {
        return journal != null
                && (retriableErrorSeen || journal.getSizeInBytes() >= config.maxUnflushedBytes);
    }

    @Override
    public void sync(InvalidRowHandler invalidRowHandler) throws IOException {
        if (journal == null || journal.getSizeInBytes() == 0) {
            return;
        }
        if (mustResend) {
            connectToNodes();
            LOG.info(
                    "A DataNode may have restarted. Sending {} bytes of unflushed rows again.",
                    journal.getSizeInBytes());

            // A row can have become invalid since it was acknowledged, by its TTL for example.
            journal.replay(
                    config.createBinaryFlags(),
                    rows ->
                            BatchBisector.send(
                                    requireNonNull(batchFactory).apply(rows),
                                    batch -> resender.send(batch.getBuffer()),
                                    invalidRowHandler));
        }
        mustResend = true;
        flusher.flush(resender.listDatabases(flusher.getAnySession()));
        LOG.info(
                "Flushed {} bytes of acknowledged rows on all DataNodes", journal.getSizeInBytes());
        mustResend = false;
        retriableErrorSeen = false;
        journal.clear();
    }

    @Override
    public void close() throws IOException {
        controlConnection.close();
        resender.close();
        flusher.close();
        if (journal != null) {
            journal.close();
        }
    }

    private void connectToNodes() throws IOException {
        flusher.openSessions(
                controlConnection.getSession(),
                layout instanceof TreeModelLayout
                        ? TreePaths.ROOT + "." + MISSING_DATABASE
                        : MISSING_DATABASE);
    }
}
