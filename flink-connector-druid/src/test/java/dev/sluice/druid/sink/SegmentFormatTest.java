package dev.sluice.druid.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.druid.client.model.Interval;
import dev.sluice.druid.converter.DruidRow;
import dev.sluice.druid.sink.segment.SegmentBuilder;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.druid.collections.bitmap.ImmutableBitmap;
import org.apache.druid.collections.bitmap.RoaringBitmapFactory;
import org.apache.druid.query.DefaultBitmapResultFactory;
import org.apache.druid.segment.ColumnValueSelector;
import org.apache.druid.segment.IndexIO;
import org.apache.druid.segment.QueryableIndex;
import org.apache.druid.segment.SimpleAscendingOffset;
import org.apache.druid.segment.column.BaseColumn;
import org.apache.druid.segment.column.ColumnConfig;
import org.apache.druid.segment.column.ColumnHolder;
import org.apache.druid.segment.index.BitmapColumnIndex;
import org.apache.druid.segment.index.semantic.NullValueIndex;
import org.apache.druid.segment.index.semantic.StringValueSetIndexes;
import org.apache.druid.utils.CompressionUtils;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.DoubleType;
import org.apache.flink.table.types.logical.FloatType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads the values and bitmaps of random segments back with Druid's own reader. */
class SegmentFormatTest {
    private static final List<String> NAMES =
            List.of("__time", "long", "float", "double", "温 度", "no text", "no number");
    private static final RowType TYPE =
            RowType.of(
                    new LogicalType[] {
                        new BigIntType(),
                        new BigIntType(),
                        new FloatType(),
                        new DoubleType(),
                        VarCharType.STRING_TYPE,
                        VarCharType.STRING_TYPE,
                        new BigIntType()
                    },
                    NAMES.toArray(String[]::new));

    /** UTF-8 and UTF-16 order the last three differently. */
    private static final String[] LETTERS = {"\0", "a", "b", "é", "温", "\uE000", "\uFFFD", "😀"};

    private static final long FORTY_YEARS = Duration.ofDays(40 * 365).toMillis();

    @TempDir private Path directory;

    @ParameterizedTest
    @CsvSource({
        "1, 1, 3, 1",
        "2, 2, 0, 1",
        "3, 300, 2, 1",
        "4, 5000, 4, 1",
        "5, 3000, 6, 40",
        "6, 70000, 1, 1",
        "7, 160000, 24, 1"
    })
    void testDruidReadsWrittenSegments(long seed, int count, int maxLetters, int segments)
            throws IOException {
        Random random = new Random(seed);
        List<List<Object>> rows =
                Stream.generate(() -> createRandomRow(random, maxLetters))
                        .limit(count)
                        .collect(Collectors.toList());
        DruidSinkConfig config =
                SinkFixtures.createConfig(
                        TYPE, Map.of("url", "localhost", "datasource", "d"), false);
        DruidRow converted = config.getSchemaConfig().createRow();
        SegmentBuilder builder =
                new SegmentBuilder(
                        config.getSchemaConfig().getColumns(),
                        config.getSchemaConfig().getQueryGranularity());
        for (List<Object> row : rows) {
            converted.copyFrom(
                    GenericRowData.of(
                            row.stream()
                                    .map(value ->
                                            value instanceof String text
                                                    ? StringData.fromString(text)
                                                    : value)
                                    .toArray()));
            builder.addRow(converted);
        }
        builder.sortByTime();
        rows.sort(Comparator.comparingLong(row -> (Long) row.get(0)));

        long length = FORTY_YEARS / segments;
        for (int i = 0; i < segments; i++) {
            Interval interval =
                    new Interval(i * length - FORTY_YEARS / 2, (i + 1) * length - FORTY_YEARS / 2);
            List<List<Object>> expected =
                    rows.stream().filter(row -> interval.contains((Long) row.get(0))).toList();
            try (QueryableIndex segment = writeAndLoad(builder, interval)) {
                assertThat(segment.getDataInterval()).hasToString(interval.toString());
                assertThat(segment.getNumRows()).isEqualTo(expected.size());
                assertThat(segment.getAvailableDimensions())
                        .containsExactlyElementsOf(NAMES.subList(1, NAMES.size()));
                assertThat(segment.getMetadata().isRollup()).isFalse();
                for (String name : NAMES) {
                    assertColumnEquals(
                            segment.getColumnHolder(name),
                            expected.stream().map(row -> row.get(NAMES.indexOf(name))).toList());
                }
            }
        }
        if (count > 100_000) {
            assertThat(rows.stream().map(row -> row.get(4)).distinct().count())
                    .isGreaterThan(65_536);
        }
    }

    private QueryableIndex writeAndLoad(SegmentBuilder builder, Interval interval)
            throws IOException {
        Path zip = directory.resolve(interval.getStart() + ".zip");
        long size = builder.writeSegment(interval, Files.newOutputStream(zip));
        File unpacked = Files.createTempDirectory(directory, "segment").toFile();
        assertThat(CompressionUtils.unzip(zip.toFile(), unpacked).size()).isEqualTo(size);
        return new IndexIO(DruidJson.createMapper(), ColumnConfig.DEFAULT).loadIndex(unpacked);
    }

    private static void assertColumnEquals(ColumnHolder columnHolder, List<Object> values)
            throws IOException {
        List<Object> read = new ArrayList<>();
        try (BaseColumn column = columnHolder.getColumn()) {
            SimpleAscendingOffset offset = new SimpleAscendingOffset(values.size());
            for (ColumnValueSelector<?> selector = column.makeColumnValueSelector(offset);
                    offset.withinBounds();
                    offset.increment()) {
                read.add(selector.getObject());
            }
        }
        assertThat(read).isEqualTo(values);

        Map<Object, List<Integer>> rowsByValue = new HashMap<>();
        for (int row = 0; row < values.size(); row++) {
            rowsByValue.computeIfAbsent(values.get(row), value -> new ArrayList<>()).add(row);
        }
        assertThat(readBitmap(columnHolder.getIndexSupplier().as(NullValueIndex.class).get()))
                .isEqualTo(rowsByValue.getOrDefault(null, List.of()));
        StringValueSetIndexes index =
                columnHolder.getIndexSupplier().as(StringValueSetIndexes.class);
        rowsByValue.forEach((value, rows) -> {
            // Druid finds the value by binary search, so this also tests the dictionary's
            // order.
            if (value instanceof String text) {
                assertThat(readBitmap(index.forValue(text))).isEqualTo(rows);
            }
        });
    }

    private static List<Integer> readBitmap(BitmapColumnIndex index) {
        ImmutableBitmap bitmap =
                index.computeBitmapResult(
                        new DefaultBitmapResultFactory(RoaringBitmapFactory.INSTANCE), false);
        List<Integer> rows = new ArrayList<>();
        for (var row = bitmap.iterator(); row.hasNext(); ) {
            rows.add(row.next());
        }
        return rows;
    }

    private static List<Object> createRandomRow(Random random, int maxLetters) {
        String text =
                random.ints(random.nextInt(maxLetters + 1), 0, LETTERS.length)
                        .mapToObj(i -> LETTERS[i])
                        .collect(Collectors.joining());
        List<Object> row =
                Arrays.asList(
                        random.nextLong(FORTY_YEARS) - FORTY_YEARS / 2,
                        random.nextLong(),
                        Float.intBitsToFloat(random.nextInt()),
                        Double.longBitsToDouble(random.nextLong()),
                        text,
                        null,
                        null);
        if (random.nextInt(3) == 0) {
            row.set(1 + random.nextInt(4), null);
        }
        return row;
    }
}
