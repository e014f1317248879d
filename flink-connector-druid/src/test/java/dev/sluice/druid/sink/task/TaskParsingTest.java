package dev.sluice.druid.sink.task;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.druid.sink.DruidJson;
import dev.sluice.druid.sink.DruidSinkConfig;
import dev.sluice.druid.sink.SinkFixtures;
import dev.sluice.druid.sink.committable.CommittableAggregator;
import dev.sluice.druid.sink.committable.DruidCommittable;
import dev.sluice.druid.sink.committer.SegmentAppendCommitStrategy;
import dev.sluice.druid.sink.writer.WriterFixtures;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.druid.data.input.InputRowSchema;
import org.apache.druid.data.input.impl.InlineInputSource;
import org.apache.druid.data.input.impl.LocalInputSource;
import org.apache.druid.indexing.common.task.NoopTask;
import org.apache.druid.indexing.common.task.Task;
import org.apache.druid.indexing.common.task.batch.parallel.ParallelIndexSupervisorTask;
import org.apache.druid.indexing.input.InputRowSchemas;
import org.apache.druid.segment.indexing.DataSchema;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.logical.RowType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Parses every kind of task that the sink submits with Druid's own classes. */
class TaskParsingTest {
    private static final RowType TYPE =
            (RowType)
                    DataTypes.ROW(
                                    DataTypes.FIELD("ts", DataTypes.BIGINT()),
                                    DataTypes.FIELD("s", DataTypes.STRING()),
                                    DataTypes.FIELD("f", DataTypes.FLOAT()),
                                    DataTypes.FIELD("a", DataTypes.ARRAY(DataTypes.FLOAT())),
                                    DataTypes.FIELD(
                                            "m",
                                            DataTypes.MAP(DataTypes.STRING(), DataTypes.BIGINT())))
                            .getLogicalType();

    private final ObjectMapper druid = DruidJson.createMapper();

    @Test
    void testInlineAppendTask() throws IOException {
        var task = parseTask(false, "sink.task-context.priority", "75");
        DataSchema schema = task.getIngestionSchema().getDataSchema();

        assertThat(task.getPriority()).isEqualTo(75);
        assertThat(task.getGroupId()).isEqualTo(task.getId());
        assertThat(task.getIngestionSchema().getIOConfig().isAppendToExisting()).isTrue();
        assertThat(task.getIngestionSchema().getTuningConfig().getMaxParseExceptions()).isZero();
        assertThat(
                        ((InlineInputSource)
                                        task.getIngestionSchema().getIOConfig().getInputSource())
                                .getData())
                .isEqualTo("{0:1,1:'\\\"😀\\r\\n',2:7.038530691851209E-26}\n");
        assertThat(schema.getDimensionsSpec().getDimensions())
                .map(dimension -> dimension.getName() + " " + dimension.getTypeName())
                .containsExactly("s string", "f float", "a auto", "m json");
        assertThat(schema.getGranularitySpec().isRollup()).isFalse();
        assertThat(schema.getGranularitySpec().inputIntervals())
                .hasToString("[1970-01-01T00:00:00.000Z/1970-01-02T00:00:00.000Z]");
    }

    @Test
    void testStagedOverwriteTaskWithRollup(@TempDir Path directory) throws IOException {
        var spec =
                parseTask(
                                true,
                                "sink.staging-path",
                                directory.toString(),
                                "rollup.metrics",
                                "n=count(*), low=min(f)")
                        .getIngestionSchema();

        assertThat(spec.getIOConfig().isAppendToExisting()).isFalse();
        assertThat(((LocalInputSource) spec.getIOConfig().getInputSource()).getFiles())
                .singleElement()
                .matches(File::isFile);
        assertThat(spec.getDataSchema().getAggregators())
                .extracting(metric -> metric.getClass().getSimpleName())
                .containsExactly("CountAggregatorFactory", "DoubleMinAggregatorFactory");
        assertThat(spec.getDataSchema().getDimensionsSpec().getDimensionNames())
                .containsExactly("s", "a", "m");
    }

    @Test
    void testInlineRowsParseLikeStagedRows(@TempDir Path directory) throws IOException {
        Random random = new Random(7);
        List<RowData> rows = Stream.generate(() -> createRandomRow(random)).limit(2_000).toList();

        List<List<Object>> staged =
                readRows(
                        parseTask(rows, false, "sink.staging-path", directory.toString()),
                        directory);

        assertThat(staged).hasSameSizeAs(rows);
        assertThat(readRows(parseTask(rows, false), directory)).containsExactlyElementsOf(staged);
    }

    @Test
    void testLockTask() throws IOException {
        Task task =
                druid.readValue(
                        SegmentAppendCommitStrategy.createLockTask("id", "d", Map.of()).toString(),
                        Task.class);

        assertThat(task).isInstanceOf(NoopTask.class);
        assertThat(task.getContext()).containsEntry("useConcurrentLocks", true);
    }

    private static RowData createRandomRow(Random random) {
        float number = Float.intBitsToFloat(random.nextInt());
        Object[] values = {
            createRandomText(random),
            number,
            new GenericArrayData(new Float[] {Float.isFinite(number) ? number : null, -0f}),
            new GenericMapData(Map.of(createRandomText(random), random.nextLong()))
        };
        GenericRowData row = new GenericRowData(1 + values.length);
        row.setField(0, (long) random.nextInt(1_000_000));
        for (int i = 0; i < values.length; i++) {
            row.setField(i + 1, random.nextInt(5) == 0 ? null : values[i]);
        }
        return row;
    }

    private static StringData createRandomText(Random random) {
        int[] specialCharacters = "'\"\\\n\r\0{}:,0u é温😀\u2028".codePoints().toArray();
        int[] text =
                random.ints(random.nextInt(6), 0, specialCharacters.length)
                        .map(i -> specialCharacters[i])
                        .toArray();
        return StringData.fromString(new String(text, 0, text.length));
    }

    /** Each row's time and values, as the task's own reader finds them. */
    private static List<List<Object>> readRows(ParallelIndexSupervisorTask task, Path directory)
            throws IOException {
        var input = task.getIngestionSchema().getIOConfig();
        InputRowSchema schema =
                InputRowSchemas.fromDataSchema(task.getIngestionSchema().getDataSchema());
        List<List<Object>> found = new ArrayList<>();
        try (var rows =
                input.getInputSource()
                        .reader(schema, input.getInputFormat(), directory.toFile())
                        .read()) {
            rows.forEachRemaining(row ->
                    found.add(
                            Arrays.asList(
                                    row.getTimestamp(),
                                    row.getRaw("s"),
                                    row.getRaw("f"),
                                    row.getRaw("a"),
                                    row.getRaw("m"))));
        }
        return found;
    }

    private ParallelIndexSupervisorTask parseTask(boolean overwrite, String... extraOptions)
            throws IOException {
        RowData row =
                GenericRowData.of(1L, StringData.fromString("\"😀\r\n"), 7.038531e-26f, null, null);
        return parseTask(List.of(row), overwrite, extraOptions);
    }

    private ParallelIndexSupervisorTask parseTask(
            List<RowData> rows, boolean overwrite, String... extraOptions) throws IOException {
        Map<String, String> options =
                new HashMap<>(Map.of("url", "localhost", "datasource", "d", "time-column", "ts"));
        for (int i = 0; i < extraOptions.length; i += 2) {
            options.put(extraOptions[i], extraOptions[i + 1]);
        }
        DruidSinkConfig config = SinkFixtures.createConfig(TYPE, options, overwrite);
        DruidCommittable committable =
                new CommittableAggregator(config)
                        .aggregateCheckpoint(1, WriterFixtures.createResults(config, rows))
                        .get(0);
        ByteArrayOutputStream json = new ByteArrayOutputStream();
        new IndexTaskSpec(
                        committable,
                        committable.getTaskId(0),
                        config.getExecutorConfig().getTaskContext())
                .writeTo(json);
        return (ParallelIndexSupervisorTask) druid.readValue(json.toByteArray(), Task.class);
    }
}
