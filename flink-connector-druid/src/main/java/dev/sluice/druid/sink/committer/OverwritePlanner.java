package dev.sluice.druid.sink.committer;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.druid.client.CoordinatorClient;
import dev.sluice.druid.client.JsonMappers;
import dev.sluice.druid.client.model.Granularity;
import dev.sluice.druid.client.model.Interval;
import dev.sluice.druid.sink.DruidSinkConfig;
import dev.sluice.druid.sink.committable.DruidCommittable;
import dev.sluice.druid.sink.committable.DruidWriteResult;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Aligns an overwrite with the existing segments. It must replace whole segments, or Druid could
 * not append to the rest. Without an explicit granularity, it replaces only those that it writes
 * to.
 */
final class OverwritePlanner {
    private final DruidSinkConfig config;

    OverwritePlanner(DruidSinkConfig config) {
        this.config = config;
    }

    /** Returns {@code committable} with the granularity and the intervals that it is to replace. */
    DruidCommittable planOverwrite(DruidCommittable committable, CoordinatorClient coordinator)
            throws IOException {
        List<Interval> buckets =
                widenIntervals(
                        committable.getIntervals(),
                        config.getSchemaConfig().getSegmentGranularity());
        Granularity granularity =
                selectGranularity(
                        committable.getIntervals(),
                        SegmentLayout.fetchLayout(
                                coordinator, committable.getDatasource(), buckets));
        ObjectNode schema = (ObjectNode) JsonMappers.MAPPER.readTree(committable.getSchema());
        schema.withObjectProperty("granularitySpec").put("segmentGranularity", granularity.name());
        return new DruidCommittable(
                committable.getGroup(),
                committable.getIndex(),
                committable.getCheckpoint(),
                committable.getIngestionMode(),
                committable.isOverwrite(),
                schema.toString(),
                committable.getFingerprint(),
                committable.getResults().stream()
                        .map(result -> widenResult(result, granularity))
                        .collect(Collectors.toList()));
    }

    /** Throws an exception that names the conflicting segment if no granularity fits. */
    Granularity selectGranularity(List<Interval> rowIntervals, SegmentLayout layout)
            throws IOException {
        Granularity granularity =
                config.getSchemaConfig().isGranularityInferred()
                        ? inferGranularity(rowIntervals, layout)
                        : config.getSchemaConfig().getSegmentGranularity();
        List<Interval> replaced = widenIntervals(rowIntervals, granularity);
        for (Interval segment : layout.getIntervalsOverlapping(replaced)) {
            if (!SegmentLayout.isEnclosed(segment, replaced)) {
                throw new IOException(
                        String.format(
                                "An overwrite by %s would replace only a part of the existing segment"
                                        + " %s, and Druid could not append to the rest. Compact that"
                                        + " interval to the segment granularity %1$s first%s.",
                                formatGranularity(granularity),
                                segment,
                                findGranularity(segment)
                                        .map(existing ->
                                                ", or replace all of it with 'segment-granularity' = '"
                                                        + formatGranularity(existing)
                                                        + "'")
                                        .orElse("")));
            }
        }
        return granularity;
    }

    /**
     * Returns the coarsest granularity, of the default and the finer existing ones, at which no
     * written bucket extends beyond an existing segment that it overlaps.
     */
    private Granularity inferGranularity(List<Interval> rowIntervals, SegmentLayout layout)
            throws IOException {
        List<Interval> segments =
                layout.getIntervalsOverlapping(
                        widenIntervals(
                                rowIntervals, config.getSchemaConfig().getSegmentGranularity()));
        TreeSet<Granularity> candidates =
                new TreeSet<>(EnumSet.of(config.getSchemaConfig().getSegmentGranularity()));
        segments.forEach(segment -> findGranularity(segment).ifPresent(candidates::add));
        for (Granularity candidate :
                candidates
                        .headSet(config.getSchemaConfig().getSegmentGranularity(), true)
                        .descendingSet()) {
            if (config.getSchemaConfig().getQueryGranularity().isNestedIn(candidate)
                    && layout
                            .getIntervalsOverlapping(widenIntervals(rowIntervals, candidate))
                            .stream()
                            .allMatch(segment -> isAligned(segment, candidate))) {
                return candidate;
            }
        }
        throw new IOException(
                String.format(
                        "The overwrite cannot infer a segment granularity that fits both the existing"
                                + " segments, such as %s, and 'query-granularity' = '%s'. Set"
                                + " 'segment-granularity' to the intervals to replace.",
                        segments.stream()
                                .filter(segment ->
                                        !isAligned(
                                                segment,
                                                config.getSchemaConfig().getSegmentGranularity()))
                                .findFirst()
                                .orElseThrow(),
                        formatGranularity(config.getSchemaConfig().getQueryGranularity())));
    }

    private static boolean isAligned(Interval interval, Granularity granularity) {
        return granularity.truncate(interval.getStart()) == interval.getStart()
                && granularity.truncate(interval.getEnd()) == interval.getEnd();
    }

    private static Optional<Granularity> findGranularity(Interval segment) {
        return EnumSet.range(Granularity.MINUTE, Granularity.YEAR).stream()
                .filter(granularity ->
                        granularity.supportsTime(segment.getStart())
                                && granularity.getBucket(segment.getStart()).equals(segment))
                .findFirst();
    }

    private static DruidWriteResult widenResult(DruidWriteResult result, Granularity granularity) {
        return new DruidWriteResult(
                result.getId(),
                result.getDatasource(),
                result.getRowCount(),
                result.getSizeInBytes(),
                result.getChecksum(),
                widenIntervals(result.getIntervals(), granularity),
                granularity,
                result.getPayload());
    }

    private static List<Interval> widenIntervals(
            List<Interval> intervals, Granularity granularity) {
        List<Interval> widened = new ArrayList<>();
        for (Interval interval : intervals) {
            widened.add(
                    granularity
                            .getBucket(interval.getStart())
                            .span(granularity.getBucket(interval.getEnd() - 1)));
        }
        return Interval.condense(widened);
    }

    private static String formatGranularity(Granularity granularity) {
        return granularity.name().toLowerCase(Locale.ROOT);
    }
}
