package dev.sluice.obhbase.table;

import dev.sluice.common.config.ScanOptions;
import dev.sluice.common.config.TableDefinition;
import dev.sluice.common.converter.FromRowDataConverter;
import dev.sluice.common.lookup.LookupConfig;
import dev.sluice.obhbase.SourceConfigParser;
import dev.sluice.obhbase.client.KeyRange;
import dev.sluice.obhbase.converter.ResultConverter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.SourceProvider;
import org.apache.flink.table.connector.source.abilities.SupportsFilterPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsReadingMetadata;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.hadoop.hbase.client.Result;
import org.jspecify.annotations.Nullable;

/** The table source for scans and lookup joins. */
final class ObHBaseDynamicTableSource
        implements ScanTableSource,
                LookupTableSource,
                SupportsProjectionPushDown,
                SupportsFilterPushDown,
                SupportsReadingMetadata {
    private final TableDefinition table;
    private final SourceConfigParser parser;
    private final LookupConfig lookupConfig;
    private final @Nullable Integer parallelism;
    private int[] projection;
    private boolean withTimestamp;
    private LogicalType produced;
    private List<KeyRange> ranges = List.of(KeyRange.ALL);

    ObHBaseDynamicTableSource(TableDefinition table, SourceConfigParser parser) {
        this.table = table;
        this.parser = parser;
        this.lookupConfig = new LookupConfig(table.getOptions());
        this.parallelism = ScanOptions.getParallelism(table.getOptions());
        this.projection = parser.getLayout().getColumnIndexes();
        this.produced = parser.getLayout().getRowType();
    }

    @Override
    public ChangelogMode getChangelogMode() {
        return ChangelogMode.insertOnly();
    }

    @Override
    public boolean supportsNestedProjection() {
        return false;
    }

    @Override
    public void applyProjection(int[][] columns, DataType producedType) {
        projection = Arrays.stream(columns).mapToInt(path -> path[0]).toArray();
        produced = producedType.getLogicalType();
    }

    @Override
    public Map<String, DataType> listReadableMetadata() {
        return Map.of("timestamp", DataTypes.TIMESTAMP_LTZ(3));
    }

    @Override
    public void applyReadableMetadata(List<String> keys, DataType producedType) {
        withTimestamp = !keys.isEmpty();
        produced = producedType.getLogicalType();
    }

    /** The filters only narrow the scan. Flink still applies all of them. */
    @Override
    public Result applyFilters(List<ResolvedExpression> filters) {
        RowKeyFilterTranslator translator =
                new RowKeyFilterTranslator(parser.getLayout().getKeyFormat());
        ranges = KeyRange.intersect(ranges, translator.computeRanges(filters));
        return Result.of(
                filters.stream().filter(translator::supportsFilter).collect(Collectors.toList()),
                filters);
    }

    @Override
    public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
        TypeInformation<RowData> type = context.createTypeInformation(produced);
        return SourceProvider.of(
                parser.createSource(
                        createConverter(), ranges, FromRowDataConverter.identity(), type),
                parallelism);
    }

    @Override
    public LookupRuntimeProvider getLookupRuntimeProvider(LookupContext context) {
        if (Arrays.stream(context.getKeys()).anyMatch(path -> path.length > 1)) {
            throw new ValidationException("A lookup cannot join on a field of a ROW.");
        }
        int[] keys = Arrays.stream(context.getKeys()).mapToInt(path -> path[0]).toArray();
        return lookupConfig.createRuntimeProvider(
                parser.createLookupBackend(createConverter(), (RowType) produced, keys));
    }

    @Override
    public DynamicTableSource copy() {
        ObHBaseDynamicTableSource copy = new ObHBaseDynamicTableSource(table, parser);
        copy.projection = projection;
        copy.withTimestamp = withTimestamp;
        copy.produced = produced;
        copy.ranges = ranges;
        return copy;
    }

    @Override
    public String asSummaryString() {
        return "ObHBase";
    }

    private ResultConverter createConverter() {
        return new ResultConverter(parser.getLayout(), projection, withTimestamp);
    }
}
