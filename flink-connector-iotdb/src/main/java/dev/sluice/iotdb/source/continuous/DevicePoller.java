package dev.sluice.iotdb.source.continuous;

import static java.util.Objects.requireNonNull;

import dev.sluice.common.client.RetryPolicy;
import dev.sluice.iotdb.client.Connection;
import dev.sluice.iotdb.client.Session;
import dev.sluice.iotdb.converter.DeviceRowRange;
import dev.sluice.iotdb.query.DeviceRowIterator;
import dev.sluice.iotdb.query.Dialect;
import dev.sluice.iotdb.query.ReadSpec;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.schema.DeviceLayout;
import dev.sluice.iotdb.schema.TimeRange;
import dev.sluice.iotdb.source.split.BucketSplit;
import dev.sluice.iotdb.source.split.DeviceOffset;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.groups.SourceReaderMetricGroup;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Discovers and polls the devices of one reader, and returns each new row once. Only {@link #close}
 * is thread-safe.
 */
final class DevicePoller implements Closeable {
    /** Devices whose lower bounds differ by at most this share a query; extra rows are dropped. */
    private static final Duration MAX_LOWER_BOUND_GAP = Duration.ofSeconds(10);

    private final Connection connection;
    private final ReadSpec readSpec;
    private final ContinuousScanConfig scanConfig;
    private final Counter retryCounter;
    private final Counter bytesIn;
    private final Dialect dialect;
    private final DeviceQueries queries;
    private final PollScheduler scheduler;
    private final OffsetInitializer initializer;
    private final Map<Device, DevicePollState> devices = new LinkedHashMap<>();
    private final BitSet buckets = new BitSet();
    private final Queue<PollEvent> events = new ArrayDeque<>();
    private RetryPolicy retryPolicy;
    private long listedCount = -1;
    private long listedNanos;
    private long nextPollNanos = System.nanoTime();
    private boolean initialized;
    private @Nullable RunningPoll runningPoll;

    DevicePoller(ContinuousSourceConfig<?> config, SourceReaderMetricGroup metrics) {
        this.connection = new Connection(config.connection);
        this.readSpec = config.readSpec;
        this.scanConfig = config.scanConfig;
        this.retryCounter = metrics.counter("numRetries");
        this.bytesIn = metrics.getIOMetricGroup().getNumBytesInCounter();
        this.dialect = Dialect.create(readSpec.getLayout());
        this.queries = new DeviceQueries(readSpec, dialect, scanConfig.fetchSize);
        this.scheduler = new PollScheduler(queries, dialect);
        this.initializer = new OffsetInitializer(queries, scanConfig.fromLatest);
        // SourceReaderContext exposes the attempt number only as a metric variable.
        boolean firstAttempt = "0".equals(metrics.getAllVariables().get("<task_attempt_num>"));
        this.retryPolicy =
                firstAttempt
                        ? scanConfig.retryPolicy.forInitialConnection()
                        : scanConfig.retryPolicy;
    }

    /** Takes ownership of {@code split}. All splits must be added before the first poll. */
    void addSplit(BucketSplit split) {
        buckets.set(split.getBucket());
        initializer.addSplit(split);
        DeviceLayout layout = readSpec.getLayout();
        split.getOffsets()
                .forEach((device, offset) -> {
                    // The state may have been written with another path, table name or filter.
                    if (layout.findKeyValues(device).isPresent()
                            && readSpec.getFilter().accepts(device, layout)) {
                        devices.put(device, new DevicePollState(device, offset));
                    }
                });
    }

    /** Blocks until the next event, which is at most one poll interval plus the query time. */
    PollEvent fetchEvent() throws IOException {
        if (events.isEmpty() && runningPoll == null) {
            try {
                TimeUnit.NANOSECONDS.sleep(nextPollNanos - System.nanoTime());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("Interrupted while waiting for the next poll.");
            }
        }
        retryPolicy.run(this::pollUntilEvent, retryCounter::inc);
        retryPolicy = scanConfig.retryPolicy;
        return events.remove();
    }

    @Override
    public void close() {
        connection.close();
    }

    private void pollUntilEvent() throws IOException {
        try {
            while (events.isEmpty()) {
                if (runningPoll == null) {
                    runningPoll = startPoll(connection.getSession());
                } else {
                    runningPoll.readNextBlock();
                }
            }
        } catch (IOException e) {
            // A retry starts a new poll, in which the offsets drop the rows that were returned.
            RunningPoll failedPoll = runningPoll;
            runningPoll = null;
            IOUtils.closeQuietly(failedPoll == null ? null : failedPoll.stream);
            throw e;
        }
    }

    private RunningPoll startPoll(Session session) throws IOException {
        PollContext poll =
                new PollContext(
                        scanConfig,
                        session.getPrecision(),
                        System.currentTimeMillis(),
                        System.nanoTime());
        nextPollNanos = poll.startNanos + scanConfig.interval.toNanos();
        TimeRange range = readSpec.getFilter().getTimeRange(session.getPrecision());
        findDevices(session, range, poll.startNanos);
        if (!initialized) {
            Map<Device, DeviceOffset> offsets =
                    initializer.computeOffsets(session, devices.keySet(), range.getFirst(), poll);
            offsets.forEach((device, offset) ->
                    devices.put(device, new DevicePollState(device, offset.copy())));
            events.add(new PollEvent.InitialOffsetsEvent(offsets));
            initialized = true;
        }
        devices.values().forEach(device -> device.advanceEventTime(poll, poll.startNanos));
        return new RunningPoll(
                session, poll, range, scheduler.selectDevices(session, devices, range, poll));
    }

    /** Counting is much cheaper than listing. A deleted device can temporarily mask a new one. */
    private void findDevices(Session session, TimeRange range, long now) throws IOException {
        long count = dialect.countDevices(session);
        if (count != listedCount || now - listedNanos > scanConfig.idleTimeout.toNanos()) {
            readSpec.forEachDevice(
                    dialect,
                    session,
                    false,
                    device -> {
                        if (buckets.get(BucketSplit.computeBucket(device))) {
                            devices.computeIfAbsent(
                                    device,
                                    absent ->
                                            new DevicePollState(
                                                    device, new DeviceOffset(range.getFirst())));
                        }
                    });
            listedCount = count;
            listedNanos = now;
        }
    }

    /** The watermark is the minimum over the active devices, or the maximum if all are idle. */
    private PollEvent.WatermarkEvent createWatermarkEvent(PollContext poll) {
        LongSummaryStatistics active = new LongSummaryStatistics();
        LongSummaryStatistics idle = new LongSummaryStatistics();
        for (DevicePollState device : devices.values()) {
            device.getWatermarkBound(poll).ifPresent(device.isIdle(poll) ? idle : active);
        }
        long bound = active.getCount() > 0 ? active.getMin() : idle.getMax();
        return new PollEvent.WatermarkEvent(
                bound == Long.MIN_VALUE ? bound : poll.toMillis(bound) - 1, active.getCount() == 0);
    }

    /** The remaining queries of one poll. */
    private final class RunningPoll {
        private final Session session;
        private final PollContext poll;
        private final TimeRange range;
        private final List<DevicePollState> scheduledDevices;
        private final Queue<Map.Entry<TimeRange, List<Device>>> groups = new ArrayDeque<>();
        private @Nullable DeviceRowIterator stream;

        RunningPoll(
                Session session,
                PollContext poll,
                TimeRange range,
                List<DevicePollState> scheduledDevices) {
            this.session = session;
            this.poll = poll;
            this.range = range;
            this.scheduledDevices = scheduledDevices;
            Map<Device, Long> fullRanges = new HashMap<>();
            Map<Device, Long> presentRanges = new HashMap<>();
            for (DevicePollState device : scheduledDevices) {
                OptionalLong futureStart = device.findFutureRangeStart(poll);
                fullRanges.put(device.device, futureStart.orElse(device.getLowerBound()));
                if (futureStart.isPresent()) {
                    presentRanges.put(device.device, device.getLowerBound());
                }
            }
            // A device's rows must be read in ascending order, since each can advance its offset.
            addGroups(presentRanges, poll.horizon);
            addGroups(fullRanges, Long.MAX_VALUE);
        }

        void readNextBlock() throws IOException {
            if (stream != null) {
                DeviceRowRange rows = stream.next();
                if (rows == null) {
                    stream = null;
                } else {
                    selectNewRows(rows);
                }
            } else if (!groups.isEmpty()) {
                Map.Entry<TimeRange, List<Device>> group = groups.remove();
                stream = queries.openRows(session, group.getValue(), group.getKey());
            } else {
                scheduledDevices.forEach(device -> device.finishRead(poll));
                events.add(createWatermarkEvent(poll));
                runningPoll = null;
            }
        }

        private void addGroups(Map<Device, Long> firstTimes, long lastTime) {
            long maxGap =
                    Math.max(poll.lateness, poll.precision.convertDuration(MAX_LOWER_BOUND_GAP));
            List<Map.Entry<Device, Long>> sorted = new ArrayList<>(firstTimes.entrySet());
            sorted.sort(Map.Entry.comparingByValue());
            for (int index = 0; index < sorted.size(); ) {
                long firstTime = sorted.get(index).getValue();
                List<Device> group = new ArrayList<>();
                while (index < sorted.size()
                        && DeviceOffset.computeLowerBound(sorted.get(index).getValue(), maxGap)
                                <= firstTime) {
                    group.add(sorted.get(index++).getKey());
                }
                groups.add(Map.entry(range.intersect(new TimeRange(firstTime, lastTime)), group));
            }
        }

        private void selectNewRows(DeviceRowRange rows) {
            bytesIn.inc(rows.getSizeInBytes());
            DevicePollState device = requireNonNull(devices.get(rows.getDevice()));
            int[] rowIndexes =
                    device.selectRows(
                            rows.getStartIndex(),
                            rows.getEndIndex(),
                            rows::getTimestamp,
                            row -> queries.isIncomplete(rows, row),
                            poll,
                            System.nanoTime());
            if (rowIndexes.length > 0) {
                events.add(
                        new PollEvent.RowsEvent(
                                rows, rowIndexes, poll, device.getOffsetLimit(poll)));
            }
        }
    }
}
