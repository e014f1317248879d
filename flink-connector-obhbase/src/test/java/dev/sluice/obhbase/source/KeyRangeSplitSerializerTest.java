package dev.sluice.obhbase.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.obhbase.client.KeyRange;
import dev.sluice.obhbase.client.RowKey;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The bytes of each state version, which later releases must still read. */
class KeyRangeSplitSerializerTest {
    private static final String HEAD = "000137" + "0000000161" + "00000002ff00" + "000166" + "01";
    private static final byte[] VERSION_1 = HexFormat.of().parseHex(HEAD + "0000000162");
    private static final byte[] VERSION_1_UNREAD = HexFormat.of().parseHex(HEAD + "00000000");
    private static final byte[] VERSION_2 =
            HexFormat.of().parseHex(HEAD + "00000002" + "00000000" + "0000000162");
    private static final RowKey B = new RowKey(new byte[] {'b'});

    private final KeyRangeSplitSerializer serializer = new KeyRangeSplitSerializer();

    private static KeyRangeSplit createSplit(RowKey... lastKeys) {
        KeyRange range = new KeyRange(new byte[] {'a'}, new byte[] {-1, 0});
        return new KeyRangeSplit("7", range, "f", true, List.of(lastKeys));
    }

    @Test
    void testVersion1IsRestored() throws IOException {
        assertThat(serializer.deserialize(1, VERSION_1))
                .usingRecursiveComparison()
                .isEqualTo(createSplit(B));
        assertThat(serializer.deserialize(1, VERSION_1_UNREAD))
                .usingRecursiveComparison()
                .isEqualTo(createSplit(KeyRangeSplit.START));
    }

    @Test
    void testVersion2IsWrittenAndRestored() throws IOException {
        KeyRangeSplit split = createSplit(KeyRangeSplit.START, B);

        assertThat(serializer.getVersion()).isEqualTo(2);
        assertThat(serializer.serialize(split)).isEqualTo(VERSION_2);
        assertThat(serializer.deserialize(2, VERSION_2))
                .usingRecursiveComparison()
                .isEqualTo(split);
    }

    @Test
    void testNewerVersionIsRejected() {
        assertThatThrownBy(() -> serializer.deserialize(3, VERSION_2))
                .hasMessageContaining("format version 3");
    }
}
