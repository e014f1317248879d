package dev.sluice.druid.sink.committer;

import dev.sluice.druid.client.CoordinatorClient;
import dev.sluice.druid.client.model.Interval;
import dev.sluice.druid.client.model.Segment;
import dev.sluice.druid.client.model.SegmentDescriptor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The intervals of a datasource's segments. Druid appends to a segment's whole interval, and cannot
 * once a newer version has replaced only part of it.
 */
final class SegmentLayout {
    /** One entry for each interval and version that newer versions do not wholly overshadow. */
    private final List<SegmentDescriptor> timeChunks = new ArrayList<>();

    SegmentLayout(List<Segment> segments) {
        Map<String, Set<Interval>> intervalsByVersion = new TreeMap<>(Comparator.reverseOrder());
        for (Segment segment : segments) {
            intervalsByVersion
                    .computeIfAbsent(
                            segment.getDescriptor().getVersion(), version -> new HashSet<>())
                    .add(segment.getDescriptor().getInterval());
        }
        List<Interval> overshadowed = new ArrayList<>();
        for (Map.Entry<String, Set<Interval>> entry : intervalsByVersion.entrySet()) {
            for (Interval interval : entry.getValue()) {
                if (!isEnclosed(interval, overshadowed)) {
                    timeChunks.add(new SegmentDescriptor(interval, entry.getKey(), 0));
                }
            }
            overshadowed.addAll(entry.getValue());
            overshadowed = Interval.condense(overshadowed);
        }
    }

    /** Reads the segments that overlap {@code intervals}, and all that may overshadow those. */
    static SegmentLayout fetchLayout(
            CoordinatorClient coordinator, String datasource, List<Interval> intervals)
            throws IOException {
        List<Interval> segmentIntervals =
                Interval.condense(
                        coordinator.getUsedSegments(datasource, intervals).stream()
                                .map(segment -> segment.getDescriptor().getInterval())
                                .collect(Collectors.toList()));
        return new SegmentLayout(
                segmentIntervals.isEmpty()
                        ? List.of()
                        : coordinator.getUsedSegments(datasource, segmentIntervals));
    }

    /** Throws an exception that names the segments if their layout prevents an append. */
    static void checkAppendable(
            CoordinatorClient coordinator, String datasource, List<Interval> intervals)
            throws IOException {
        List<SegmentDescriptor> timeChunks =
                fetchLayout(coordinator, datasource, intervals).timeChunks;
        for (SegmentDescriptor older : timeChunks) {
            if (intervals.stream().noneMatch(older.getInterval()::overlaps)) {
                continue;
            }
            for (SegmentDescriptor newer : timeChunks) {
                if (newer.overshadows(older)) {
                    throw new IOException(
                            String.format(
                                    "Druid cannot append to the segment interval %s, because a newer"
                                            + " version has replaced only a part of it, at %s. Compact"
                                            + " the interval %s to one version, and then retry.",
                                    older.getInterval(),
                                    newer.getInterval(),
                                    older.getInterval().span(newer.getInterval())));
                }
            }
        }
    }

    /** Returns the whole interval of each visible segment that overlaps {@code intervals}. */
    List<Interval> getIntervalsOverlapping(List<Interval> intervals) {
        return timeChunks.stream()
                .map(SegmentDescriptor::getInterval)
                .filter(interval -> intervals.stream().anyMatch(interval::overlaps))
                .sorted(Comparator.comparingLong(Interval::getStart))
                .collect(Collectors.toList());
    }

    static boolean isEnclosed(Interval interval, List<Interval> condensedIntervals) {
        return condensedIntervals.stream().anyMatch(other -> other.encloses(interval));
    }
}
