package dev.sluice.druid.sink;

import dev.sluice.common.config.OptionReader;
import dev.sluice.common.config.TableDefinition;
import dev.sluice.common.config.TemplateVariables;
import dev.sluice.druid.DruidOptions;
import dev.sluice.druid.SinkConfigParser;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/** Creates configs and rows without a job. */
public final class SinkFixtures {
    public static final RowType IDS =
            RowType.of(
                    new LogicalType[] {new BigIntType(), new BigIntType()},
                    new String[] {"ts", "id"});

    private SinkFixtures() {}

    public static DruidSinkConfig createConfig(
            RowType type, Map<String, String> options, boolean overwrite) {
        return SinkConfigParser.parse(
                new TableDefinition(
                        OptionReader.of(options, DruidOptions.ALL),
                        type,
                        List.of(),
                        TemplateVariables.NONE,
                        ZoneOffset.UTC),
                overwrite);
    }

    public static CommitConfig createCommitConfig(DruidSinkConfig config) {
        return new CommitConfig(
                config, StreamExecutionEnvironment.getExecutionEnvironment().fromSequence(0, 1));
    }

    /** Rows whose times start at {@code time}, an hour apart. */
    public static List<GenericRowData> createIdRows(long first, long count, long time) {
        return LongStream.range(0, count)
                .mapToObj(i -> GenericRowData.of(time + i * 3_600_000, first + i))
                .toList();
    }
}
