package dev.sluice.druid.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.common.client.RetriableException;
import dev.sluice.common.source.enumerator.EnumeratorState;
import dev.sluice.druid.client.JsonMappers;
import dev.sluice.druid.client.model.Interval;
import dev.sluice.druid.client.model.LocatedSegmentDescriptor;
import dev.sluice.druid.client.model.Segment;
import dev.sluice.druid.client.model.SegmentDescriptor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.druid.java.util.common.Intervals;
import org.apache.druid.timeline.DataSegment;
import org.apache.druid.timeline.SegmentTimeline;
import org.apache.druid.timeline.partition.NumberedShardSpec;
import org.junit.jupiter.api.Test;

class DruidSplitDiscovererTest {
    private static final String VERSION_1 =
            "0000000000000001"
                    + "0000000000000002"
                    + "000176"
                    + "00000003"
                    + "01"
                    + "0000000000000004"
                    + "fffffffffffffffb";
    private static final String VERSION_2 =
            "0000000000000001"
                    + "0000000000000002"
                    + "000176"
                    + "00000003"
                    + "01"
                    + "0000000000000004"
                    + "01"
                    + "fffffffffffffffb";

    @Test
    void testVisibleSegmentsMatchDruidTimeline() {
        Random random = new Random(1);
        for (int round = 0; round < 500; round++) {
            List<Segment> segments = new ArrayList<>();
            List<DataSegment> druidSegments = new ArrayList<>();
            for (int version = random.nextInt(8); version >= 0; version--) {
                Interval interval = createRandomInterval(random);
                for (int partition = random.nextInt(3); partition >= 0; partition--) {
                    segments.add(
                            createSegment(
                                    interval,
                                    "v" + version,
                                    JsonMappers.createTyped("numbered")
                                            .put("partitionNum", partition)));
                    druidSegments.add(
                            DataSegment.builder()
                                    .dataSource("d")
                                    .interval(Intervals.of(interval.toString()))
                                    .version("v" + version)
                                    .shardSpec(new NumberedShardSpec(partition, 0))
                                    .size(1)
                                    .build());
                }
            }
            Interval bounds = createRandomInterval(random);
            Set<String> expected = new HashSet<>();
            for (var entry :
                    SegmentTimeline.forSegments(druidSegments)
                            .lookup(Intervals.of(bounds.toString()))) {
                for (var timeChunk : entry.getObject()) {
                    listMilliseconds(
                                    new SegmentDescriptor(
                                            Interval.parse(entry.getInterval().toString()),
                                            entry.getVersion(),
                                            timeChunk.getChunkNumber()))
                            .forEach(expected::add);
                }
            }

            assertThat(
                            VisibleSegments.resolveDescriptors(segments, bounds).stream()
                                    .flatMap(DruidSplitDiscovererTest::listMilliseconds))
                    .containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    @Test
    void testTombstonesAndMinorVersionsOvershadowSegments() {
        Interval first = new Interval(0, 10);
        Interval second = new Interval(10, 20);
        ObjectNode minor =
                JsonMappers.createTyped("numbered_overwrite")
                        .put("partitionId", 32768)
                        .put("minorVersion", 1)
                        .put("startRootPartitionId", 0)
                        .put("endRootPartitionId", 1);
        List<Segment> segments =
                List.of(
                        createSegment(first.span(second), "a", JsonMappers.createTyped("none")),
                        createSegment(first, "b", JsonMappers.createTyped("tombstone")),
                        createSegment(
                                second,
                                "b",
                                JsonMappers.createTyped("numbered").put("partitionNum", 0)),
                        createSegment(
                                second,
                                "b",
                                JsonMappers.createTyped("numbered").put("partitionNum", 1)),
                        createSegment(second, "b", minor));

        assertThat(VisibleSegments.resolveDescriptors(segments, Interval.ETERNITY))
                .containsExactlyInAnyOrder(
                        new SegmentDescriptor(second, "b", 1),
                        new SegmentDescriptor(second, "b", 32768));
    }

    @Test
    void testSegmentInHandoffIsOneSplitAndStaleBrokerIsRetried() throws IOException {
        SegmentDescriptor published = new SegmentDescriptor(new Interval(0, 10), "a", 0);
        SegmentDescriptor realtime = new SegmentDescriptor(new Interval(0, 10), "a", 1);
        List<LocatedSegmentDescriptor> served =
                List.of(
                        new LocatedSegmentDescriptor(published, true, List.of()),
                        new LocatedSegmentDescriptor(realtime, true, List.of()));

        assertThat(DruidSplitDiscoverer.createSplits(List.of(published), served))
                .allMatch(split -> split.realtime)
                .map(split -> split.descriptor)
                .containsExactly(published, realtime);
        assertThatThrownBy(() ->
                        DruidSplitDiscoverer.createSplits(
                                List.of(new SegmentDescriptor(new Interval(0, 10), "b", 0)),
                                served))
                .isInstanceOf(RetriableException.class);
    }

    @Test
    void testDiscoveryRoundsAreBoundedAndAlignedToSplits() {
        Random random = new Random(7);
        for (int round = 0; round < 200; round++) {
            List<DruidSplit> all = new ArrayList<>();
            for (int day = random.nextInt(100); day < 100; day++) {
                for (int partition = random.nextInt(4); partition < 3; partition++) {
                    all.add(
                            new DruidSplit(
                                    new SegmentDescriptor(
                                            new Interval(day * 10L, day * 10L + 10),
                                            "v",
                                            partition),
                                    false,
                                    0,
                                    0L));
                }
            }

            EnumeratorState<DruidSplit> state =
                    DruidSplitDiscoverer.selectFirstRound(all, 1 + random.nextInt(8));

            List<Long> starts =
                    Stream.ofNullable(state.getCursor())
                            .flatMap(cursor -> Stream.of(cursor.split(",")))
                            .map(Long::valueOf)
                            .toList();
            assertThat(starts)
                    .hasSizeLessThan(32)
                    .isSorted()
                    .doesNotHaveDuplicates()
                    .allMatch(start -> start % 10 == 0);
            assertThat(state.getSplits())
                    .isEqualTo(
                            all.stream()
                                    .filter(split ->
                                            starts.isEmpty()
                                                    || split.descriptor.getInterval().getStart()
                                                            < starts.get(0))
                                    .toList());
        }
    }

    @Test
    void testVersion1RestoresWithoutItsChecksum() throws IOException {
        DruidSplitSerializer serializer = new DruidSplitSerializer();
        DruidSplit expected =
                new DruidSplit(new SegmentDescriptor(new Interval(1, 2), "v", 3), true, 4, null);

        DruidSplit restored = serializer.deserialize(1, HexFormat.of().parseHex(VERSION_1));

        assertThat(restored).usingRecursiveComparison().isEqualTo(expected);
        assertThat(serializer.deserialize(2, serializer.serialize(restored)))
                .usingRecursiveComparison()
                .isEqualTo(expected);
    }

    @Test
    void testVersion2RoundTrip() throws IOException {
        DruidSplit split =
                new DruidSplit(new SegmentDescriptor(new Interval(1, 2), "v", 3), true, 4, -5L);

        assertThat(HexFormat.of().formatHex(new DruidSplitSerializer().serialize(split)))
                .isEqualTo(VERSION_2);
        assertThat(new DruidSplitSerializer().deserialize(2, HexFormat.of().parseHex(VERSION_2)))
                .usingRecursiveComparison()
                .isEqualTo(split);
    }

    private static Stream<String> listMilliseconds(SegmentDescriptor descriptor) {
        return LongStream.range(
                        descriptor.getInterval().getStart(), descriptor.getInterval().getEnd())
                .mapToObj(time -> time + descriptor.getVersion() + "/" + descriptor.getPartition());
    }

    private static Interval createRandomInterval(Random random) {
        int start = random.nextInt(20);
        return new Interval(start, start + 1 + random.nextInt(12));
    }

    private static Segment createSegment(Interval interval, String version, ObjectNode shard) {
        return new Segment(
                JsonMappers.createObject()
                        .put("interval", interval.toString())
                        .put("version", version)
                        .set("shardSpec", shard));
    }
}
