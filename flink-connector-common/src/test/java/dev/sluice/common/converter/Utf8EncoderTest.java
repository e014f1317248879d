package dev.sluice.common.converter;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.apache.flink.table.data.StringData;
import org.junit.jupiter.api.Test;

class Utf8EncoderTest {
    @Test
    void testEncodingMatchesFlink() {
        Random random = new Random(1);
        int[] alphabet = {0, 'a', 0x7F, 0xE9, 0x4E2D, 0xD83D, 0xDE00, 0xFFFF, 0x1F600};
        for (int i = 0; i < 2_000; i++) {
            int[] points =
                    random.ints(random.nextInt(6), 0, alphabet.length)
                            .map(at -> alphabet[at])
                            .toArray();
            String text = new String(points, 0, points.length);

            assertThat(Utf8Encoder.encode(StringData.fromString(text)))
                    .isEqualTo(StringData.fromString(text).toBytes());
        }
    }

    @Test
    void testMalformedBytesArePreserved() {
        StringData text = StringData.fromBytes(new byte[] {'a', -1});

        assertThat(text).hasToString("a\uFFFD");
        assertThat(Utf8Encoder.encode(text)).containsExactly('a', -1);
    }
}
