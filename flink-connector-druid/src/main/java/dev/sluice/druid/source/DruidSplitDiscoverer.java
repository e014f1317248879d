package dev.sluice.druid.source;

import dev.sluice.common.client.RetriableException;
import dev.sluice.common.source.enumerator.EnumeratorState;
import dev.sluice.common.source.enumerator.SplitDiscoverer;
import dev.sluice.druid.client.DruidClient;
import dev.sluice.druid.client.model.Interval;
import dev.sluice.druid.client.model.LocatedSegmentDescriptor;
import dev.sluice.druid.client.model.Segment;
import dev.sluice.druid.client.model.SegmentDescriptor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lists splits from the metadata store, since the Broker silently omits unloaded segments. Each
 * round discovers one interval, so compaction of later intervals is harmless.
 */
@Internal
public final class DruidSplitDiscoverer implements SplitDiscoverer<DruidSplit> {
    private static final Logger LOG = LoggerFactory.getLogger(DruidSplitDiscoverer.class);
    private static final int DISCOVERY_ROUND_COUNT = 16;

    private final DruidSourceConfig config;
    private final ScanSpec scanSpec;

    public DruidSplitDiscoverer(DruidSourceConfig config, ScanSpec scanSpec) {
        this.config = config;
        this.scanSpec = scanSpec;
    }

    /** {@code cursor} lists the start times of the remaining intervals. */
    @Override
    public EnumeratorState<DruidSplit> discoverSplits(String cursor, int parallelism)
            throws IOException {
        if (scanSpec.interval.isEmpty()) {
            return EnumeratorState.ofFinalSplits(List.of());
        }
        DruidClient druid = config.connectionConfig.connect();
        if (cursor.isEmpty()) {
            checkNames(druid);
            LOG.info(
                    "Connected to {} to read '{}'",
                    config.connectionConfig.getNamespace(),
                    config.datasource);
            return selectFirstRound(listSplits(scanSpec.interval, druid), parallelism);
        }
        List<Long> starts =
                Arrays.stream(cursor.split(",")).map(Long::valueOf).collect(Collectors.toList());
        long end = starts.size() > 1 ? starts.get(1) : scanSpec.interval.getEnd();
        return createState(
                listSplits(new Interval(starts.get(0), end), druid),
                starts.subList(1, starts.size()));
    }

    /** Divides time into intervals with similar split counts, only between splits. */
    static EnumeratorState<DruidSplit> selectFirstRound(List<DruidSplit> all, int parallelism) {
        int size = Math.max(parallelism, all.size() / DISCOVERY_ROUND_COUNT);
        List<Integer> boundaries = new ArrayList<>();
        int last = 0;
        for (int i = size; i < all.size(); i++) {
            if (i - last >= size
                    && !all.get(i)
                            .descriptor
                            .getInterval()
                            .overlaps(all.get(i - 1).descriptor.getInterval())) {
                boundaries.add(i);
                last = i;
            }
        }
        return createState(
                boundaries.isEmpty() ? all : all.subList(0, boundaries.get(0)),
                boundaries.stream()
                        .map(index -> all.get(index).descriptor.getInterval().getStart())
                        .collect(Collectors.toList()));
    }

    private static EnumeratorState<DruidSplit> createState(
            List<DruidSplit> splits, List<Long> laterStarts) {
        return laterStarts.isEmpty()
                ? EnumeratorState.ofFinalSplits(splits)
                : new EnumeratorState<>(
                        splits,
                        laterStarts.stream().map(String::valueOf).collect(Collectors.joining(",")));
    }

    private List<DruidSplit> listSplits(Interval time, DruidClient druid) throws IOException {
        // In this order, so that a concurrently published segment is in at least one list.
        List<LocatedSegmentDescriptor> served =
                druid.getBroker().getServedSegments(config.datasource, time);
        List<Segment> published =
                druid.getCoordinator().getUsedSegments(config.datasource, List.of(time));
        return createSplits(VisibleSegments.resolveDescriptors(published, time), served);
    }

    /** Returns the splits in time order. */
    static List<DruidSplit> createSplits(
            List<SegmentDescriptor> published, List<LocatedSegmentDescriptor> served)
            throws RetriableException {
        List<SegmentDescriptor> realtime =
                served.stream()
                        .filter(LocatedSegmentDescriptor::isRealtime)
                        .map(LocatedSegmentDescriptor::getDescriptor)
                        .collect(Collectors.toList());
        List<DruidSplit> splits = new ArrayList<>();
        for (SegmentDescriptor descriptor : published) {
            if (realtime.stream()
                    .anyMatch(other ->
                            descriptor.overshadows(other)
                                    || (descriptor.overlapsSameSegment(other)
                                            && !descriptor.equals(other)))) {
                throw new RetriableException(
                        "The Broker does not see the segment " + descriptor + " yet.");
            }
            if (realtime.stream()
                    .noneMatch(
                            other -> other.equals(descriptor) || other.overshadows(descriptor))) {
                splits.add(new DruidSplit(descriptor, false, 0, 0L));
            }
        }
        realtime.forEach(descriptor -> splits.add(new DruidSplit(descriptor, true, 0, 0L)));
        splits.sort(Comparator.comparingLong(split -> split.descriptor.getInterval().getStart()));
        return splits;
    }

    /** Druid returns no rows for an unknown datasource, and NULL for an unknown column. */
    private void checkNames(DruidClient druid) throws IOException {
        Set<SegmentDescriptor> served =
                druid.getBroker().getServedSegments(config.datasource, Interval.ETERNITY).stream()
                        .map(LocatedSegmentDescriptor::getDescriptor)
                        .collect(Collectors.toSet());
        Set<String> columns = druid.getBroker().getColumnTypes(config.datasource).keySet();
        List<String> unknown =
                new ArrayList<>(config.createDeserializer(scanSpec.columns).getDruidColumns());
        unknown.removeAll(columns);
        if (unknown.isEmpty()) {
            return;
        }
        List<Segment> published =
                druid.getCoordinator()
                        .getUsedSegments(config.datasource, List.of(Interval.ETERNITY));
        if (served.isEmpty() && published.isEmpty()) {
            throw new IOException(
                    "Druid has no datasource '"
                            + config.datasource
                            + "'. The datasources are "
                            + druid.getBroker().getDatasources()
                            + ".");
        }
        // Otherwise a segment that is about to be loaded may have the column.
        if (!columns.isEmpty()
                && served.containsAll(
                        VisibleSegments.resolveDescriptors(published, Interval.ETERNITY))) {
            throw new IOException(
                    String.format(
                            "The datasource '%s' has no column '%s'. Its columns are %s. To read __time under"
                                    + " another name, set 'time-column'.",
                            config.datasource, unknown.get(0), columns));
        }
    }
}
