package dev.sluice.druid.table;

import dev.sluice.common.config.SinkOptions;
import dev.sluice.common.config.TableDefinition;
import dev.sluice.common.converter.ToRowDataConverter;
import dev.sluice.druid.DruidSink;
import dev.sluice.druid.SinkConfigParser;
import dev.sluice.druid.sink.DruidSinkConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.connector.sink.abilities.SupportsOverwrite;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** The append-only table sink. */
final class DruidDynamicTableSink implements DynamicTableSink, SupportsOverwrite {
    private final TableDefinition table;
    private final @Nullable Integer parallelism;
    private DruidSinkConfig config;

    DruidDynamicTableSink(TableDefinition table) {
        this.table = table;
        this.parallelism = SinkOptions.getParallelism(table.getOptions());
        this.config = SinkConfigParser.parse(table, false);
    }

    @Override
    public ChangelogMode getChangelogMode(ChangelogMode input) {
        if (!input.containsOnly(RowKind.INSERT)) {
            throw new ValidationException(
                    "The query updates or deletes its rows, but Druid can only append them. Aggregate in"
                            + " windows or in batch mode, or let Druid aggregate with 'rollup.metrics'.");
        }
        return ChangelogMode.insertOnly();
    }

    @Override
    public void applyOverwrite(boolean overwrite) {
        config = SinkConfigParser.parse(table, overwrite);
    }

    @Override
    public SinkRuntimeProvider getSinkRuntimeProvider(Context context) {
        return SinkV2Provider.of(
                new DruidSink<>(config, ToRowDataConverter.identity(table.getRowType())),
                parallelism);
    }

    @Override
    public DynamicTableSink copy() {
        DruidDynamicTableSink copy = new DruidDynamicTableSink(table);
        copy.config = config;
        return copy;
    }

    @Override
    public String asSummaryString() {
        return "Druid";
    }
}
