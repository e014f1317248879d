package dev.sluice.iotdb.table;

import dev.sluice.common.config.SinkOptions;
import dev.sluice.common.config.TableDefinition;
import dev.sluice.common.converter.ToRowDataConverter;
import dev.sluice.common.table.UpdateHint;
import dev.sluice.common.table.UpsertValidator;
import dev.sluice.iotdb.IoTDBSink;
import dev.sluice.iotdb.SinkConfigParser;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** The table sink, which creates an {@link IoTDBSink}. */
final class IoTDBDynamicTableSink implements DynamicTableSink {
    private final TableDefinition table;
    private final SinkConfigParser config;
    private final @Nullable Integer parallelism;
    private UpdateHint updateHint = UpdateHint.UNKNOWN;

    IoTDBDynamicTableSink(TableDefinition table) {
        this.table = table;
        this.config = new SinkConfigParser(table);
        this.parallelism = SinkOptions.getParallelism(table.getOptions());
    }

    @Override
    public ChangelogMode getChangelogMode(ChangelogMode input) {
        updateHint = updateHint.merge(input);
        return input.containsOnly(RowKind.INSERT)
                ? input
                : UpsertValidator.getChangelogMode(
                        input, table.getPrimaryKey(), config.getUpsertKey());
    }

    @Override
    public SinkRuntimeProvider getSinkRuntimeProvider(Context context) {
        boolean keyed = !table.getPrimaryKey().isEmpty() || updateHint == UpdateHint.MAY_UPDATE;
        return SinkV2Provider.of(
                config.createSink(
                        ToRowDataConverter.identity(table.getRowType()),
                        null,
                        keyed,
                        UpsertValidator.getTargetColumns(context, table)),
                parallelism);
    }

    @Override
    public DynamicTableSink copy() {
        IoTDBDynamicTableSink copy = new IoTDBDynamicTableSink(table);
        copy.updateHint = updateHint;
        return copy;
    }

    @Override
    public String asSummaryString() {
        return "IoTDB";
    }
}
