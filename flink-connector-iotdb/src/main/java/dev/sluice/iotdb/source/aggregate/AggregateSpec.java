package dev.sluice.iotdb.source.aggregate;

import java.io.Serializable;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/** One aggregate that a scan computes for each device, and that Flink then merges. */
@Internal
public final class AggregateSpec implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The function. Flink pushes AVG as {@link #SUM_OR_ZERO} and {@link #COUNT}. */
    public enum Kind {
        COUNT_ROWS,
        FIRST_TIME,
        LAST_TIME,
        COUNT,
        SUM,
        SUM_OR_ZERO,
        MIN,
        MAX
    }

    final Kind kind;
    final int column;
    final LogicalTypeRoot resultType;

    /** {@code column} is a table index, and is ignored by kinds without a measurement. */
    public AggregateSpec(Kind kind, int column, LogicalTypeRoot resultType) {
        this.kind = kind;
        this.column = column;
        this.resultType = resultType;
    }

    boolean needsValues() {
        return kind == Kind.SUM || kind == Kind.SUM_OR_ZERO || kind == Kind.MIN || kind == Kind.MAX;
    }
}
