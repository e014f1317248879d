package dev.sluice.iotdb.sink.buffer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.iotdb.schema.Device;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RowBufferTest {

    @Test
    void testRandomRowsSurviveSerializationAndSlicing() throws IOException {
        Random random = new Random(1);
        for (int width : new int[] {1, 64, 65, 300}) {
            boolean[] binary = new boolean[width];
            IntStream.range(0, width).forEach(value -> binary[value] = value % 3 == 0);
            RowBuffer rows = new RowBuffer(binary);
            List<String> expected = new ArrayList<>();
            for (int i = 0; i < 30_000 / width; i++) {
                expected.add(addRandomRow(rows, binary, random));
            }
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            rows.writeTo(new DataOutputStream(bytes));

            assertThat(
                            formatRows(
                                    RowBuffer.readFrom(
                                            new DataInputStream(
                                                    new ByteArrayInputStream(bytes.toByteArray())),
                                            binary),
                                    binary))
                    .isEqualTo(expected);
            assertThat(formatRows(rows.slice(7, 90), binary)).isEqualTo(expected.subList(7, 90));
        }
    }

    private static String addRandomRow(RowBuffer rows, boolean[] binary, Random random) {
        Device device = new Device(List.of("d" + random.nextInt(9)));
        long time = random.nextLong();
        RowBuffer.Operation operation = RowBuffer.Operation.values()[random.nextInt(3)];
        int row = rows.addRow(device, time, operation);
        StringBuilder text = new StringBuilder(device + " " + time + " " + operation);
        for (int value = 0; value < binary.length; value++) {
            if (random.nextBoolean()) {
                text.append(" null");
            } else if (binary[value]) {
                byte[] bytes = new byte[random.nextInt(500) == 0 ? 200_000 : random.nextInt(40)];
                random.nextBytes(bytes);
                rows.setBytes(row, value, bytes);
                text.append(' ').append(Arrays.hashCode(bytes));
            } else {
                long bits = random.nextLong();
                rows.setBits(row, value, bits);
                text.append(' ').append(bits);
            }
        }
        return text.toString();
    }

    private static List<String> formatRows(RowBuffer rows, boolean[] binary) {
        List<String> texts = new ArrayList<>();
        for (int row = 0; row < rows.getRowCount(); row++) {
            StringBuilder text =
                    new StringBuilder(
                            rows.getDevice(row)
                                    + " "
                                    + rows.getTimestamp(row)
                                    + " "
                                    + rows.getOperation(row));
            for (int value = 0; value < binary.length; value++) {
                text.append(' ')
                        .append(
                                !rows.hasValue(row, value)
                                        ? "null"
                                        : String.valueOf(
                                                binary[value]
                                                        ? Arrays.hashCode(rows.getBytes(row, value))
                                                        : rows.getBits(row, value)));
            }
            texts.add(text.toString());
        }
        return texts;
    }
}
