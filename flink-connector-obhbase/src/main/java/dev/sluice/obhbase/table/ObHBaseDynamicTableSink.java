package dev.sluice.obhbase.table;

import dev.sluice.common.config.SinkOptions;
import dev.sluice.common.config.TableDefinition;
import dev.sluice.common.converter.ToRowDataConverter;
import dev.sluice.common.table.UpdateHint;
import dev.sluice.common.table.UpsertValidator;
import dev.sluice.obhbase.SinkConfigParser;
import dev.sluice.obhbase.converter.MutationConverter;
import dev.sluice.obhbase.converter.MutationConverter.NullAction;
import dev.sluice.obhbase.schema.VersionColumn;
import dev.sluice.obhbase.sink.ShuffleMode;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.connector.sink.abilities.SupportsWritingMetadata;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** The table sink for insert-only and updating queries. */
final class ObHBaseDynamicTableSink implements DynamicTableSink, SupportsWritingMetadata {
    private static final String TIMESTAMP = "timestamp";
    private static final String TTL = "ttl";

    private final TableDefinition table;
    private final SinkConfigParser parser;
    private final @Nullable Integer parallelism;
    private List<String> metadataKeys = List.of();
    private RowType consumedRowType;

    /** Selects the shuffle only: each row's kind decides what is written. */
    private UpdateHint updateHint = UpdateHint.UNKNOWN;

    ObHBaseDynamicTableSink(TableDefinition table, SinkConfigParser parser) {
        this.table = table;
        this.parser = parser;
        this.parallelism = SinkOptions.getParallelism(table.getOptions());
        this.consumedRowType = parser.getLayout().getRowType();
    }

    @Override
    public ChangelogMode getChangelogMode(ChangelogMode input) {
        updateHint = updateHint.merge(input);
        return UpsertValidator.getChangelogMode(
                input, table.getPrimaryKey(), parser.getLayout().getKeyFormat().getColumnNames());
    }

    @Override
    public Map<String, DataType> listWritableMetadata() {
        return new TreeMap<>(
                Map.of(TIMESTAMP, DataTypes.TIMESTAMP_LTZ(3), TTL, DataTypes.BIGINT()));
    }

    @Override
    public void applyWritableMetadata(List<String> keys, DataType consumedType) {
        metadataKeys = keys;
        consumedRowType = (RowType) consumedType.getLogicalType();
    }

    @Override
    public SinkRuntimeProvider getSinkRuntimeProvider(Context context) {
        IntPredicate targets = UpsertValidator.getTargetColumns(context, table);
        int timestampIndex = getMetadataIndex(TIMESTAMP);
        MutationConverter converter =
                parser.createConverter(
                        NullAction.DELETE_IN_UPDATES,
                        targets,
                        timestampIndex < 0
                                ? null
                                : VersionColumn.ofMetadata(
                                        timestampIndex, omitsMetadata(context, targets)),
                        getMetadataIndex(TTL));
        return SinkV2Provider.of(
                parser.createSink(
                        ToRowDataConverter.identity(consumedRowType),
                        converter,
                        selectShuffleMode(context)),
                parallelism);
    }

    @Override
    public DynamicTableSink copy() {
        ObHBaseDynamicTableSink copy = new ObHBaseDynamicTableSink(table, parser);
        copy.metadataKeys = metadataKeys;
        copy.consumedRowType = consumedRowType;
        copy.updateHint = updateHint;
        return copy;
    }

    @Override
    public String asSummaryString() {
        return "ObHBase";
    }

    private ShuffleMode selectShuffleMode(Context context) {
        if (parallelism != null) {
            return ShuffleMode.ALWAYS;
        }
        return updateHint == UpdateHint.INSERT_ONLY || context.isBounded()
                ? ShuffleMode.NEVER
                : ShuffleMode.IF_PARALLEL;
    }

    /** Whether the INSERT's column list omits a metadata column, which Flink then sets to NULL. */
    private boolean omitsMetadata(Context context, IntPredicate targets) {
        int listedCount = context.getTargetColumns().map(paths -> paths.length).orElse(0);
        long physicalCount =
                Arrays.stream(parser.getLayout().getColumnIndexes()).filter(targets).count();
        return listedCount > 0 && listedCount - physicalCount < metadataKeys.size();
    }

    private int getMetadataIndex(String key) {
        return metadataKeys.contains(key)
                ? parser.getLayout().getRowType().getFieldCount() + metadataKeys.indexOf(key)
                : -1;
    }
}
