package dev.sluice.obhbase.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.obhbase.client.RowKey;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.VarCharType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A key that is accepted is read back as it was written, so no two rows share one. */
class RowKeyFormatTest {
    private static final StringCodec STRINGS = new StringCodec(UTF_8);
    private static final List<String> SEPARATORS = List.of("", "_", "__", "_a", "-", "1");
    private final Random random = new Random(7);

    @Test
    void testAcceptedKeysRoundTrip() {
        int accepted = 0;
        int rejected = 0;
        for (int round = 0; round < 20_000; round++) {
            List<ColumnSpec> columns =
                    IntStream.range(0, 1 + random.nextInt(4))
                            .mapToObj(this::createRandomColumn)
                            .toList();
            List<byte[]> constants =
                    Stream.generate(() ->
                                    SEPARATORS
                                            .get(random.nextInt(SEPARATORS.size()))
                                            .getBytes(UTF_8))
                            .limit(columns.size() + 1)
                            .toList();
            RowKeyFormat format = new RowKeyFormat(columns, constants, true);
            if (!format.isDecodable()) {
                continue;
            }
            Object[] values = columns.stream().map(this::createRandomValue).toArray();
            try {
                RowKey key = format.encode(GenericRowData.of(values));
                Object[] read = new Object[values.length];
                format.decode(key.getBytes(), read);
                assertThat(read).as("%s", key).isEqualTo(values);
                accepted++;
            } catch (InvalidRowException e) {
                rejected++;
            }
        }
        assertThat(rejected).isPositive().isLessThan(accepted / 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "a_", "a_007", "a_+7", "a_99999999999", "7"})
    void testMalformedKeyIsRejected(String key) {
        RowKeyFormat format =
                new RowKeyFormat(
                        List.of(createStringColumn(0), createIntColumn(1).withTextCodec(STRINGS)),
                        List.of(new byte[0], new byte[] {'_'}, new byte[0]),
                        true);

        assertThatThrownBy(() -> format.decode(key.getBytes(UTF_8), new Object[2]))
                .isInstanceOf(IllegalArgumentException.class);
    }

    private ColumnSpec createRandomColumn(int index) {
        return List.of(
                        createStringColumn(index),
                        createIntColumn(index),
                        createIntColumn(index).withTextCodec(STRINGS))
                .get(random.nextInt(3));
    }

    private Object createRandomValue(ColumnSpec column) {
        if (column.getCodec() != STRINGS) {
            return random.nextBoolean() ? random.nextInt() : random.nextInt(200) - 100;
        }
        return StringData.fromString(
                random.ints(random.nextInt(4), 0, 5)
                        .mapToObj(i -> "_a-1é".substring(i, i + 1))
                        .collect(Collectors.joining()));
    }

    private static ColumnSpec createStringColumn(int index) {
        return new ColumnSpec("s", index, VarCharType.STRING_TYPE, STRINGS);
    }

    private static ColumnSpec createIntColumn(int index) {
        return new ColumnSpec("n", index, new IntType(), new BinaryCodec("n", new IntType()));
    }
}
