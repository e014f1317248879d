package dev.sluice.druid.source;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.common.client.RetriableException;
import dev.sluice.common.source.reader.Page;
import dev.sluice.common.source.reader.ResumeChecksum;
import dev.sluice.common.source.reader.SplitScanner;
import dev.sluice.druid.client.BrokerClient;
import dev.sluice.druid.client.DruidClient;
import dev.sluice.druid.client.DruidRequestException;
import dev.sluice.druid.client.JsonMappers;
import dev.sluice.druid.client.ScanResultStream;
import dev.sluice.druid.client.model.LocatedSegmentDescriptor;
import dev.sluice.druid.client.model.Segment;
import dev.sluice.druid.client.model.SegmentDescriptor;
import dev.sluice.druid.converter.ScanRowDeserializer;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads splits from a Historical if possible, and otherwise through the Broker. It queries the row
 * count first, and throws {@link RetriableException} if the scan returns fewer rows.
 */
@Internal
public final class DruidSplitScanner implements SplitScanner<DruidSplit> {
    private static final Logger LOG = LoggerFactory.getLogger(DruidSplitScanner.class);

    /** How long a failed Historical is excluded. */
    private static final Duration EXCLUSION_DURATION = Duration.ofMinutes(5);

    private final DruidSourceConfig config;
    private final ScanSpec scanSpec;

    private final ScanRowDeserializer deserializer;
    private final DruidClient druid;
    private final Map<URI, Instant> excludedUntil = new HashMap<>();

    private volatile @Nullable ScanResultStream stream;
    private @Nullable DruidSplit remainingSplit;
    private long expectedRows;
    private long emittedRows;

    /** A realtime segment is reread from its start, skipping the emitted rows. */
    private ResumeChecksum resume = new ResumeChecksum(0);

    public DruidSplitScanner(DruidSourceConfig config, ScanSpec scanSpec) {
        this.config = config;
        this.scanSpec = scanSpec;

        this.deserializer = config.createDeserializer(scanSpec.columns);
        this.druid = config.connectionConfig.connect();
    }

    @Override
    public void open(DruidSplit split) throws IOException {
        close();
        remainingSplit = split;
        if (emittedRows >= scanSpec.limit) {
            return;
        }
        for (URI historical : findHistoricals(split)) {
            try {
                if (openAt(druid.getBroker().forServer(historical), split)) {
                    return;
                }
            } catch (RetriableException | DruidRequestException e) {
                LOG.info("Temporarily excluding the Historical {}: {}", historical, e.getMessage());
                excludedUntil.put(historical, Instant.now().plus(EXCLUSION_DURATION));
            }
        }
        if (!openAt(druid.getBroker(), split)) {
            throw createMissingException(split.descriptor);
        }
    }

    @Override
    public @Nullable Page<DruidSplit> fetchPage() throws IOException {
        ScanResultStream openStream = stream;
        while (openStream != null) {
            DruidSplit split = requireNonNull(remainingSplit);
            long start = openStream.getBytesRead();
            List<RowData> rows = openStream.readBatch(deserializer);
            if (rows == null) {
                close();
                if ((split.rowsRead < expectedRows && emittedRows < scanSpec.limit)
                        || resume.hasRowsToSkip()) {
                    throw new RetriableException(
                            String.format(
                                    "Druid sent %d of the %d rows of segment %s.",
                                    split.rowsRead, expectedRows, split.descriptor));
                }
                return null;
            }
            rows = skipEmitted(rows, split);
            if (!rows.isEmpty()) {
                Page<DruidSplit> page =
                        createPage(
                                requireNonNull(remainingSplit),
                                rows,
                                openStream.getBytesRead() - start);
                remainingSplit = page.getRemainingSplit(rows.size());
                emittedRows += rows.size();
                return page;
            }
        }
        return null;
    }

    @Override
    public void close() throws IOException {
        ScanResultStream openStream = stream;
        stream = null;
        if (openStream != null) {
            openStream.close();
        }
    }

    /** Returns them in random order, to balance the load over the replicas. */
    private List<URI> findHistoricals(DruidSplit split) throws IOException {
        List<URI> servers = new ArrayList<>();
        if (config.fromHistoricals) {
            for (LocatedSegmentDescriptor served :
                    druid.getBroker()
                            .getServedSegments(config.datasource, split.descriptor.getInterval())) {
                if (served.getDescriptor().overlapsSameSegment(split.descriptor)) {
                    servers.addAll(served.getHistoricals());
                }
            }
        }
        excludedUntil.values().removeIf(Instant.now()::isAfter);
        servers.removeAll(excludedUntil.keySet());
        Collections.shuffle(servers);
        return servers;
    }

    /** Returns false if {@code server} does not have the segment. */
    private boolean openAt(BrokerClient server, DruidSplit split) throws IOException {
        JsonNode filter = scanSpec.getFilter();
        OptionalLong count = server.countRows(config.datasource, split.descriptor, filter);
        if (count.isEmpty()) {
            return false;
        }
        expectedRows = count.getAsLong();
        long rowsToSkip = split.realtime ? split.rowsRead : 0;
        resume = new ResumeChecksum(rowsToSkip);
        if (expectedRows < split.rowsRead) {
            throw createReorderedException(split);
        }
        if (expectedRows > split.rowsRead) {
            ObjectNode scanFields =
                    JsonMappers.createObject()
                            .put("batchSize", config.fetchSize)
                            .put("offset", split.rowsRead - rowsToSkip);
            scanFields.set("columns", JsonMappers.toStringArray(deserializer.getDruidColumns()));
            if (scanSpec.limit - emittedRows < expectedRows) {
                scanFields.put("limit", scanSpec.limit - emittedRows + rowsToSkip);
            }
            stream = server.openScan(config.datasource, split.descriptor, filter, scanFields);
        }
        return true;
    }

    private List<RowData> skipEmitted(List<RowData> rows, DruidSplit split) throws IOException {
        int skipped = 0;
        while (resume.hasRowsToSkip() && skipped < rows.size()) {
            resume.skipRow(RowHasher.hashRow(rows.get(skipped++)));
        }
        if (skipped > 0 && !resume.hasRowsToSkip()) {
            if (split.checksum == null) {
                LOG.warn(
                        "Resuming realtime segment {} without verifying that its rows have kept"
                                + " their order, since the restored state has no usable checksum",
                        split);
                remainingSplit =
                        new DruidSplit(
                                split.descriptor, true, split.rowsRead, resume.getChecksum());
            } else if (resume.getChecksum() != split.checksum) {
                throw createReorderedException(split);
            }
        }
        return rows.subList(skipped, rows.size());
    }

    private static Page<DruidSplit> createPage(DruidSplit split, List<RowData> rows, long bytes) {
        // Computed in advance, since a row may be mutated once it is emitted.
        long[] checksums = new long[split.realtime ? rows.size() : 0];
        for (int i = 0; i < checksums.length; i++) {
            long previous = i == 0 ? requireNonNull(split.checksum) : checksums[i - 1];
            checksums[i] = previous + RowHasher.hashRow(rows.get(i));
        }
        return new Page<>(
                rows.size(),
                bytes,
                rows::get,
                count ->
                        new DruidSplit(
                                split.descriptor,
                                split.realtime,
                                split.rowsRead + count,
                                split.realtime ? checksums[count - 1] : 0L));
    }

    private IOException createMissingException(SegmentDescriptor descriptor) throws IOException {
        for (Segment segment :
                druid.getCoordinator()
                        .getUsedSegments(config.datasource, List.of(descriptor.getInterval()))) {
            if (segment.getDescriptor().overshadows(descriptor)) {
                return new IOException(
                        String.format(
                                "Segment %s of '%s' was replaced, by compaction or an overwrite, before it had been read."
                                        + " Its rows cannot be distinguished from those already read, so run the job again from its start.",
                                descriptor, config.datasource));
            }
        }
        return new RetriableException(
                String.format(
                        "No Druid server has segment %s of '%s'. Check the Historicals and the load rules,"
                                + " or exclude that interval with a filter.",
                        descriptor, config.datasource));
    }

    private IOException createReorderedException(DruidSplit split) {
        return new IOException(
                String.format(
                        "The rows of segment %s of '%s' have changed since its read was interrupted, as they do while"
                                + " a task ingests them. Run the job again from its start.",
                        split.descriptor, config.datasource));
    }
}
