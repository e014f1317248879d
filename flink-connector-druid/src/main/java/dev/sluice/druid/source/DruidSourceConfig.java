package dev.sluice.druid.source;

import dev.sluice.common.client.RetryPolicy;
import dev.sluice.common.lineage.LineageVertices;
import dev.sluice.druid.client.DruidConnectionConfig;
import dev.sluice.druid.converter.ScanRowDeserializer;
import dev.sluice.druid.schema.TimeColumn;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.streaming.api.lineage.SourceLineageVertex;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** The validated options and columns of a source. */
@Internal
public final class DruidSourceConfig implements Serializable {
    private static final long serialVersionUID = 1L;

    final DruidConnectionConfig connectionConfig;
    final String datasource;
    final int fetchSize;
    final boolean fromHistoricals;
    private final RowType rowType;
    private final @Nullable TimeColumn timeColumn;
    private final ZoneId zone;
    private final RetryPolicy retryPolicy;

    public DruidSourceConfig(
            DruidConnectionConfig connectionConfig,
            String datasource,
            int fetchSize,
            boolean fromHistoricals,
            RowType rowType,
            @Nullable TimeColumn timeColumn,
            ZoneId zone,
            RetryPolicy retryPolicy) {
        this.connectionConfig = connectionConfig;
        this.datasource = datasource;
        this.fetchSize = fetchSize;
        this.fromHistoricals = fromHistoricals;
        this.rowType = rowType;
        this.timeColumn = timeColumn;
        this.zone = zone;
        this.retryPolicy = retryPolicy;
    }

    public RowType getRowType() {
        return rowType;
    }

    public @Nullable TimeColumn getTimeColumn() {
        return timeColumn;
    }

    public boolean isTimeColumn(String column) {
        return timeColumn != null && rowType.getFieldIndex(column) == timeColumn.getIndex();
    }

    public RetryPolicy getRetryPolicy() {
        return retryPolicy;
    }

    public SourceLineageVertex getLineageVertex() {
        return LineageVertices.forSource(
                connectionConfig.getNamespace(), List.of(datasource), Boundedness.BOUNDED);
    }

    ScanRowDeserializer createDeserializer(RowType columns) {
        int timeIndex =
                timeColumn == null
                        ? -1
                        : columns.getFieldIndex(rowType.getFieldNames().get(timeColumn.getIndex()));
        return new ScanRowDeserializer(columns, timeColumn, timeIndex, zone);
    }
}
