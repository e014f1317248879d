package dev.sluice.druid.table;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.common.converter.FromRowDataConverter;
import dev.sluice.druid.DruidSource;
import dev.sluice.druid.client.model.Interval;
import dev.sluice.druid.source.DruidSourceConfig;
import dev.sluice.druid.source.ScanSpec;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.SourceProvider;
import org.apache.flink.table.connector.source.abilities.SupportsFilterPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsLimitPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** The bounded table source. */
final class DruidDynamicTableSource
        implements ScanTableSource,
                SupportsProjectionPushDown,
                SupportsFilterPushDown,
                SupportsLimitPushDown {
    private final DruidSourceConfig config;
    private final @Nullable Integer parallelism;
    private final List<ResolvedExpression> conditions = new ArrayList<>();
    private DataType producedType;
    private long limit = Long.MAX_VALUE;

    DruidDynamicTableSource(DruidSourceConfig config, @Nullable Integer parallelism) {
        this.config = config;
        this.parallelism = parallelism;
        this.producedType = DataTypes.of(config.getRowType());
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
    public void applyProjection(int[][] fields, DataType producedType) {
        this.producedType = producedType;
    }

    @Override
    public Result applyFilters(List<ResolvedExpression> filters) {
        TimeFilterTranslator times = new TimeFilterTranslator(config);
        ValueFilterTranslator values = new ValueFilterTranslator(config);
        List<ResolvedExpression> accepted = new ArrayList<>();
        List<ResolvedExpression> remaining = new ArrayList<>();
        for (ResolvedExpression filter : filters) {
            if (!times.toInterval(filter).equals(Interval.ETERNITY)
                    || values.translateAll(List.of(filter)).isPresent()
                    || times.isExact(filter)) {
                accepted.add(filter);
            }
            if (!times.isExact(filter)) {
                remaining.add(filter);
            }
        }
        conditions.addAll(accepted);
        return Result.of(accepted, remaining);
    }

    @Override
    public void applyLimit(long limit) {
        this.limit = limit;
    }

    @Override
    public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
        Interval interval =
                conditions.stream()
                        .map(new TimeFilterTranslator(config)::toInterval)
                        .reduce(Interval.ETERNITY, Interval::intersect);
        JsonNode filter = new ValueFilterTranslator(config).translateAll(conditions).orElse(null);
        ScanSpec scanSpec =
                new ScanSpec((RowType) producedType.getLogicalType(), interval, filter, limit);
        TypeInformation<RowData> type = context.createTypeInformation(producedType);
        return SourceProvider.of(
                new DruidSource<>(config, scanSpec, FromRowDataConverter.identity(), type),
                parallelism);
    }

    @Override
    public DynamicTableSource copy() {
        DruidDynamicTableSource copy = new DruidDynamicTableSource(config, parallelism);
        copy.conditions.addAll(conditions);
        copy.producedType = producedType;
        copy.limit = limit;
        return copy;
    }

    @Override
    public String asSummaryString() {
        return "Druid";
    }
}
