package dev.sluice.druid.sink;

import dev.sluice.druid.client.model.Granularity;
import dev.sluice.druid.converter.DatasourceTemplate;
import dev.sluice.druid.converter.DruidRow;
import dev.sluice.druid.schema.DruidColumn;
import dev.sluice.druid.schema.TimeColumn;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The datasources, columns and granularities that a sink writes. */
@Internal
public final class SchemaConfig implements Serializable {
    private static final long serialVersionUID = 1L;

    private final DatasourceTemplate datasourceTemplate;
    private final @Nullable TimeColumn timeColumn;
    private final ArrayList<DruidColumn> columns;
    private final Granularity segmentGranularity;
    private final Granularity queryGranularity;

    /** Druid's dataSchema, as JSON. */
    private final String schema;

    /** Whether an overwrite takes the granularity of the segments that it replaces. */
    private final boolean granularityInferred;

    private final boolean typeChangeAllowed;

    public SchemaConfig(
            DatasourceTemplate datasourceTemplate,
            @Nullable TimeColumn timeColumn,
            List<DruidColumn> columns,
            Granularity segmentGranularity,
            Granularity queryGranularity,
            String schema,
            boolean granularityInferred,
            boolean typeChangeAllowed) {
        this.datasourceTemplate = datasourceTemplate;
        this.timeColumn = timeColumn;
        this.columns = new ArrayList<>(columns);
        this.segmentGranularity = segmentGranularity;
        this.queryGranularity = queryGranularity;
        this.schema = schema;
        this.granularityInferred = granularityInferred;
        this.typeChangeAllowed = typeChangeAllowed;
    }

    public DatasourceTemplate getDatasourceTemplate() {
        return datasourceTemplate;
    }

    public List<DruidColumn> getColumns() {
        return columns;
    }

    public Granularity getSegmentGranularity() {
        return segmentGranularity;
    }

    public Granularity getQueryGranularity() {
        return queryGranularity;
    }

    public String getSchema() {
        return schema;
    }

    public boolean isGranularityInferred() {
        return granularityInferred;
    }

    public boolean isTypeChangeAllowed() {
        return typeChangeAllowed;
    }

    public DruidRow createRow() {
        return new DruidRow(columns, timeColumn, queryGranularity, datasourceTemplate);
    }
}
