package dev.sluice.druid.sink.committable;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.druid.client.model.Granularity;
import dev.sluice.druid.client.model.Interval;
import dev.sluice.druid.sink.IngestionMode;
import dev.sluice.druid.sink.SinkFixtures;
import java.io.IOException;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.core.fs.Path;
import org.junit.jupiter.api.Test;

/** Commits must be readable by every later release. */
class StateFormatTest {
    private static final String VERSION_1 =
            "000567726f75700000000200000000000000070006494e4c494e4501087b22a9dc01223a317d"
                    + "000577686f6c6500000001000000020000003b00016100016400000000000000050000000000"
                    + "000003000000000000006300000001fffffffffad9a40000000000000000000003444159007b"
                    + "7d0a000000570001620001640000000000000005000000000000000300000000000000630000"
                    + "0001fffffffffad9a4000000000000000000000344415901001d73333a2f2f6275636b65742f"
                    + "61253230622f3130302532352e6a736f6e";

    private static final DruidCommittable COMMIT =
            new DruidCommittable(
                    "group",
                    2,
                    7,
                    IngestionMode.INLINE,
                    true,
                    "{\"温\":1}",
                    "whole",
                    List.of(
                            createResult("a", ChunkPayload.inMemory("{}\n".getBytes(UTF_8))),
                            createResult(
                                    "b",
                                    ChunkPayload.inFile(new Path("s3://bucket/a b/100%.json")))));

    private final DruidCommittableSerializer serializer = new DruidCommittableSerializer();

    @Test
    void testVersion1RoundTrip() throws IOException {
        assertThat(HexFormat.of().formatHex(serializer.serialize(COMMIT))).isEqualTo(VERSION_1);
        assertThat(serializer.deserialize(1, HexFormat.of().parseHex(VERSION_1)))
                .usingRecursiveComparison()
                .withEqualsForType(Path::equals, Path.class)
                .isEqualTo(COMMIT);
    }

    @Test
    void testNewerStateVersionIsRejected() {
        assertThatThrownBy(() -> serializer.deserialize(2, new byte[0]))
                .hasMessageContaining("format version 2");
    }

    @Test
    void testCommittablesRespectLimitsAndIgnoreResultOrder() {
        CommittableAggregator aggregator =
                new CommittableAggregator(
                        SinkFixtures.createConfig(
                                SinkFixtures.IDS,
                                Map.of("url", "localhost", "datasource", "d", "batchSize", "12"),
                                false));
        List<DruidWriteResult> results =
                IntStream.range(0, 9)
                        .mapToObj(i -> createResult("c" + i, ChunkPayload.inMemory(new byte[0])))
                        .collect(Collectors.toList());
        List<DruidCommittable> committables = aggregator.aggregateCheckpoint(1, results);
        Collections.shuffle(results, new Random(1));

        assertThat(committables)
                .map(DruidCommittable::getRowCount)
                .containsExactly(10L, 10L, 10L, 10L, 5L);
        assertThat(committables).map(DruidCommittable::getId).doesNotHaveDuplicates();
        assertThat(aggregator.aggregateCheckpoint(1, results))
                .usingRecursiveComparison()
                .isEqualTo(committables);
        assertThat(aggregator.aggregateCheckpoint(1, results.subList(1, 9)).get(0).getGroup())
                .isNotEqualTo(committables.get(0).getGroup());
    }

    private static DruidWriteResult createResult(String id, ChunkPayload payload) {
        return new DruidWriteResult(
                id, "d", 5, 3, 99, List.of(new Interval(-86_400_000, 0)), Granularity.DAY, payload);
    }
}
