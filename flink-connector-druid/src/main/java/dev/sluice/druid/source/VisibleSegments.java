package dev.sluice.druid.source;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.druid.client.model.Interval;
import dev.sluice.druid.client.model.Segment;
import dev.sluice.druid.client.model.SegmentDescriptor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Resolves the visible segments: at each time, those of the newest version. */
final class VisibleSegments {
    private VisibleSegments() {}

    static List<SegmentDescriptor> resolveDescriptors(List<Segment> segments, Interval bounds) {
        Map<String, Map<Interval, List<Segment>>> byVersion =
                new TreeMap<>(Comparator.reverseOrder());
        for (Segment segment : segments) {
            byVersion
                    .computeIfAbsent(
                            segment.getDescriptor().getVersion(), version -> new HashMap<>())
                    .computeIfAbsent(
                            segment.getDescriptor().getInterval(), interval -> new ArrayList<>())
                    .add(segment);
        }
        NavigableMap<Long, Interval> uncovered = new TreeMap<>(Map.of(bounds.getStart(), bounds));
        List<SegmentDescriptor> descriptors = new ArrayList<>();
        for (Map<Interval, List<Segment>> timeChunks : byVersion.values()) {
            timeChunks.forEach((interval, timeChunk) -> {
                for (Interval range : removeFromGaps(uncovered, interval)) {
                    filterVisible(timeChunk)
                            .forEach(segment ->
                                    descriptors.add(segment.getDescriptor().restrictTo(range)));
                }
            });
        }
        return descriptors;
    }

    /** Removes {@code interval} from {@code gaps}, and returns the removed ranges. */
    private static List<Interval> removeFromGaps(
            NavigableMap<Long, Interval> gaps, Interval interval) {
        List<Interval> ranges = new ArrayList<>();
        for (Map.Entry<Long, Interval> last = gaps.lowerEntry(interval.getEnd());
                last != null && last.getValue().overlaps(interval);
                last = gaps.lowerEntry(interval.getEnd())) {
            Interval gap = last.getValue();
            gaps.remove(gap.getStart());
            ranges.add(gap.intersect(interval));
            Stream.of(
                            new Interval(gap.getStart(), interval.getStart()),
                            new Interval(interval.getEnd(), gap.getEnd()))
                    .filter(rest -> !rest.isEmpty())
                    .forEach(rest -> gaps.put(rest.getStart(), rest));
        }
        return ranges;
    }

    /** Excludes tombstones, and partitions that a minor version overshadows. */
    private static Stream<Segment> filterVisible(List<Segment> timeChunk) {
        List<JsonNode> replacing =
                timeChunk.stream()
                        .map(VisibleSegments::getShardSpec)
                        .filter(shard -> shard.has("minorVersion"))
                        .collect(Collectors.toList());
        return timeChunk.stream()
                .filter(segment -> !getShardSpec(segment).path("type").asText().equals("tombstone"))
                .filter(segment ->
                        replacing.stream().noneMatch(newer -> overshadows(newer, segment)));
    }

    private static boolean overshadows(JsonNode newer, Segment segment) {
        int root =
                getShardSpec(segment)
                        .path("startRootPartitionId")
                        .asInt(segment.getDescriptor().getPartition());
        return newer.path("minorVersion").asInt()
                        > getShardSpec(segment).path("minorVersion").asInt()
                && newer.path("startRootPartitionId").asInt() <= root
                && root < newer.path("endRootPartitionId").asInt();
    }

    private static JsonNode getShardSpec(Segment segment) {
        return segment.getJson().path("shardSpec");
    }
}
