package dev.sluice.iotdb.table;

import dev.sluice.common.config.ScanOptions;
import dev.sluice.common.config.TableDefinition;
import dev.sluice.common.converter.FromRowDataConverter;
import dev.sluice.common.lookup.LookupConfig;
import dev.sluice.iotdb.IoTDBOptions;
import dev.sluice.iotdb.SourceConfigParser;
import dev.sluice.iotdb.lookup.IoTDBLookupBackend;
import dev.sluice.iotdb.query.Dialect;
import dev.sluice.iotdb.query.RowFilter;
import dev.sluice.iotdb.schema.TableMapping;
import dev.sluice.iotdb.source.aggregate.AggregateSpec;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.SourceProvider;
import org.apache.flink.table.connector.source.abilities.SupportsAggregatePushDown;
import org.apache.flink.table.connector.source.abilities.SupportsFilterPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsLimitPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsSourceWatermark;
import org.apache.flink.table.connector.source.abilities.SupportsWatermarkPushDown;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.expressions.AggregateExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/** Collects the planner's push-downs, and creates a scan or a lookup. */
final class IoTDBDynamicTableSource
        implements ScanTableSource,
                LookupTableSource,
                SupportsProjectionPushDown,
                SupportsFilterPushDown,
                SupportsLimitPushDown,
                SupportsAggregatePushDown,
                SupportsWatermarkPushDown,
                SupportsSourceWatermark {
    private final TableDefinition table;
    private final SourceConfigParser config;
    private final LookupConfig lookupConfig;
    private final @Nullable Integer parallelism;

    private int[] projection;
    private RowFilter filter = RowFilter.ALL;
    private long limit = Dialect.NO_LIMIT;
    private @Nullable List<AggregateSpec> aggregates;
    private @Nullable WatermarkStrategy<RowData> watermarkClause;
    private DataType producedType;

    /**
     * False for a source loaded from a compiled plan, for which Flink does not request the
     * changelog mode. It only enables a planning error, whose fix a plan cannot apply; no result
     * depends on it.
     */
    private boolean planningStatement;

    /** Only in batch mode does Flink request the scan's provider before it offers filters. */
    private boolean validatedForBatch;

    IoTDBDynamicTableSource(TableDefinition table) {
        this.table = table;
        this.config = new SourceConfigParser(table);
        this.lookupConfig = new LookupConfig(table.getOptions());
        this.parallelism = ScanOptions.getParallelism(table.getOptions());
        this.projection = config.getFullProjection();
        this.producedType = DataTypes.of(table.getRowType());
    }

    @Override
    public ChangelogMode getChangelogMode() {
        planningStatement = true;
        return ChangelogMode.insertOnly();
    }

    @Override
    public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
        validatedForBatch = true;
        TypeInformation<RowData> type = context.createTypeInformation(producedType);
        return SourceProvider.of(
                aggregates == null
                        ? config.createSource(
                                projection,
                                filter,
                                limit,
                                watermarkClause,
                                FromRowDataConverter.identity(),
                                type)
                        : config.createAggregateSource(projection, filter, aggregates, type),
                parallelism);
    }

    @Override
    public LookupRuntimeProvider getLookupRuntimeProvider(LookupContext context) {
        IoTDBLookupBackend lookup =
                config.createLookupBackend(
                        projection,
                        filter,
                        Arrays.stream(context.getKeys()).mapToInt(path -> path[0]).toArray());
        if (planningStatement && !table.getOptions().get(IoTDBOptions.USE_LATEST_ROW)) {
            lookup.requireUnambiguousTime();
        }
        return lookupConfig.createRuntimeProvider(lookup);
    }

    @Override
    public boolean supportsNestedProjection() {
        return false;
    }

    @Override
    public void applyProjection(int[][] fields, DataType projectedType) {
        project(Arrays.stream(fields).mapToInt(path -> path[0]).toArray(), projectedType);
    }

    @Override
    public Result applyFilters(List<ResolvedExpression> filters) {
        if (config.findTableMapping().isEmpty() || limit != Dialect.NO_LIMIT) {
            return Result.of(List.of(), filters);
        }
        FilterTranslator translator =
                new FilterTranslator(
                        config.findTableMapping().get(), filter, !config.isContinuous());
        filters.forEach(translator::addFilter);
        // A remaining filter prevents aggregate push-down in batch mode, where Flink pushes no
        // filter into a lookup. It can also add an operator that an earlier savepoint lacks.
        if (!validatedForBatch
                && table.getOptions()
                        .find(IoTDBOptions.CONSTANT_KEYS)
                        .orElse(!config.isContinuous())) {
            translator.retainConstantLookupKeys();
        }
        filter = translator.getFilter();
        return translator.getResult();
    }

    @Override
    public void applyLimit(long rows) {
        // A value condition accepts extra rows, which would count against the limit.
        if (filter.getValueConditions().isEmpty()) {
            limit = rows;
        }
    }

    @Override
    public boolean applyAggregates(
            List<int[]> groupingSets, List<AggregateExpression> calls, DataType aggregatedType) {
        if (config.findTableMapping().isEmpty()
                || groupingSets.size() != 1
                || limit != Dialect.NO_LIMIT
                || !filter.getValueConditions().isEmpty()) {
            return false;
        }
        TableMapping mapping = config.findTableMapping().get();
        if (Arrays.stream(groupingSets.get(0))
                .anyMatch(field -> mapping.getKeyIndex(projection[field]) < 0)) {
            return false;
        }
        List<LogicalType> fields = aggregatedType.getLogicalType().getChildren();
        aggregates =
                AggregateTranslator.translate(
                                calls,
                                fields.subList(groupingSets.get(0).length, fields.size()),
                                mapping)
                        .orElse(null);
        if (aggregates != null) {
            project(groupingSets.get(0), aggregatedType);
        }
        return aggregates != null;
    }

    /** A bounded scan accepts the clause in order to suppress watermarks before its end. */
    @Override
    public void applyWatermark(WatermarkStrategy<RowData> clause) {
        watermarkClause = clause;
    }

    @Override
    public void applySourceWatermark() {
        watermarkClause = null;
    }

    @Override
    public DynamicTableSource copy() {
        IoTDBDynamicTableSource copy = new IoTDBDynamicTableSource(table);
        copy.projection = projection;
        copy.filter = filter;
        copy.limit = limit;
        copy.aggregates = aggregates;
        copy.watermarkClause = watermarkClause;
        copy.producedType = producedType;
        copy.planningStatement = planningStatement;
        copy.validatedForBatch = validatedForBatch;
        return copy;
    }

    @Override
    public String asSummaryString() {
        return "IoTDB";
    }

    private void project(int[] fields, DataType type) {
        int[] before = projection;
        projection = Arrays.stream(fields).map(field -> before[field]).toArray();
        producedType = type;
    }
}
