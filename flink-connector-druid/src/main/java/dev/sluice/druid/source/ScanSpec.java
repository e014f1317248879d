package dev.sluice.druid.source;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.druid.client.JsonMappers;
import dev.sluice.druid.client.model.Interval;
import java.io.IOException;
import java.io.Serializable;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** The projection, interval, filter and limit of a scan. */
@Internal
public final class ScanSpec implements Serializable {
    private static final long serialVersionUID = 1L;

    final RowType columns;
    final Interval interval;
    final long limit;
    private final @Nullable String filter;

    /** {@code filter} is a native Druid filter. Each reader stops after {@code limit} rows. */
    public ScanSpec(RowType columns, Interval interval, @Nullable JsonNode filter, long limit) {
        this.columns = columns;
        this.interval = interval;
        this.filter = filter == null ? null : filter.toString();
        this.limit = limit;
    }

    @Nullable JsonNode getFilter() throws IOException {
        return filter == null ? null : JsonMappers.MAPPER.readTree(filter);
    }
}
