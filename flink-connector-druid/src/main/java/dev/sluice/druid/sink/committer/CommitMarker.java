package dev.sluice.druid.sink.committer;

import dev.sluice.druid.client.CoordinatorClient;
import dev.sluice.druid.client.model.Interval;
import dev.sluice.druid.client.model.Segment;
import dev.sluice.druid.client.model.SegmentDescriptor;
import dev.sluice.druid.sink.committable.DruidCommittable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;

/**
 * Finds a commit's segments by the commit id that each contains. No other evidence is reliable: a
 * task can publish and still report FAILED, and Druid may delete a task's record.
 */
@Internal
public final class CommitMarker {
    /** The key of the commit id in a load spec, which Druid stores unchanged. */
    static final String LOAD_SPEC_KEY = "sluiceCommit";

    /** The maximum segment length of every granularity except "all". */
    private static final long LEAP_YEAR_MILLIS = Duration.ofDays(366).toMillis();

    final String datasource;
    final List<Interval> intervals;
    private final String commitId;

    CommitMarker(DruidCommittable committable) {
        this.datasource = committable.getDatasource();
        this.intervals = committable.getIntervals();
        this.commitId = committable.getId();
    }

    /** Returns the commit's used segments. */
    List<SegmentDescriptor> findSegments(CoordinatorClient coordinator) throws IOException {
        return coordinator.getUsedSegments(datasource, intervals).stream()
                .filter(this::isMarked)
                .map(Segment::getDescriptor)
                .collect(Collectors.toList());
    }

    /** A commit is atomic, so checking its first interval is sufficient. */
    boolean isPublished(CoordinatorClient coordinator) throws IOException {
        Interval first = intervals.get(0);
        Interval searchInterval =
                new Interval(
                        first.getStart() - LEAP_YEAR_MILLIS, first.getEnd() + LEAP_YEAR_MILLIS);
        // In this order, since compaction turns used segments into unused ones at any moment.
        for (Segment segment : coordinator.getUsedSegments(datasource, List.of(first))) {
            if (isMarked(segment)) {
                return true;
            }
            searchInterval = searchInterval.span(segment.getDescriptor().getInterval());
        }
        return coordinator.hasUnusedSegment(datasource, searchInterval, this::isMarked);
    }

    private boolean isMarked(Segment segment) {
        return commitId.equals(segment.getJson().path("loadSpec").path(LOAD_SPEC_KEY).asText())
                || segment.getJson()
                        .at("/lastCompactionState/transformSpec")
                        .findValuesAsText("value")
                        .contains(commitId);
    }
}
