package dev.sluice.iotdb.source.split;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.common.source.enumerator.EnumeratorState;
import dev.sluice.common.source.enumerator.EnumeratorStateSerializer;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.schema.TimeRange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** The bytes here are in users' savepoints. Add a version; never change these. */
class StateFormatTest {
    private static final Device TREE = new Device(List.of("plant", "温度"));
    private static final Device TAGGED = new Device(Arrays.asList("table", null, ""));

    private final EnumeratorStateSerializer<IoTDBSplit> serializer =
            new EnumeratorStateSerializer<>(new IoTDBSplitSerializer());

    @Test
    void testReadsVersion1() throws IOException {
        EnumeratorState<IoTDBSplit> state = serializer.deserialize(1, readVersion1Bytes());

        DeviceSplit devices = (DeviceSplit) state.getSplits().get(0);
        QuerySplit query = (QuerySplit) state.getSplits().get(1);
        BucketSplit bucket = (BucketSplit) state.getSplits().get(2);
        assertThat(state.getCursor()).isEqualTo("cursor");
        assertThat(devices.getStarts()).isEqualTo(Map.of(TREE, -5L, TAGGED, 7L));
        assertThat(devices.last).isEqualTo(Long.MAX_VALUE);
        assertThat(
                        List.of(
                                query.splitId(),
                                query.getScanName(),
                                query.getRange(),
                                query.getEmittedRowCount(),
                                query.getDevice(),
                                query.getTime(),
                                query.getChecksum()))
                .containsExactly("q", "named", new TimeRange(1, 10), 3L, "root.a", 4L, -9L);
        assertThat(
                        List.of(
                                bucket.getBucket(),
                                bucket.started,
                                bucket.getOffsets().get(TREE).getLowerBound()))
                .containsExactly(17, true, 90L);
        assertThat(bucket.getOffsets().get(TREE).getEmittedTimes()).containsExactly(95, 100);
    }

    @Test
    void testWritesVersion1() throws IOException {
        List<IoTDBSplit> splits =
                List.of(
                        new DeviceSplit(
                                "d",
                                "",
                                new TreeMap<>(Map.of(TREE, -5L, TAGGED, 7L)),
                                Long.MAX_VALUE),
                        new QuerySplit("q", "named", new TimeRange(1, 10), 3, "root.a", 4, -9),
                        new BucketSplit(17, true, Map.of(TREE, new DeviceOffset(90, 95, 100))));

        assertThat(
                        Base64.getEncoder()
                                .encodeToString(
                                        serializer.serialize(
                                                new EnumeratorState<>(splits, "cursor"))))
                .isEqualTo(Base64.getEncoder().encodeToString(readVersion1Bytes()));
    }

    @Test
    void testBucketOfDeviceIsStable() {
        assertThat(List.of(BucketSplit.computeBucket(TREE), BucketSplit.computeBucket(TAGGED)))
                .containsExactly(84, 113);
    }

    @Test
    void testLaterVersionIsRejected() {
        assertThatThrownBy(() -> new IoTDBSplitSerializer().deserialize(2, new byte[0]))
                .hasMessageContaining("format version 2");
    }

    private static byte[] readVersion1Bytes() throws IOException {
        return Base64.getMimeDecoder()
                .decode(Files.readString(Path.of("src/test/resources/state/enumerator-v1.base64")));
    }
}
