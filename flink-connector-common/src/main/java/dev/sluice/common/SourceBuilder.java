package dev.sluice.common;

import dev.sluice.common.config.ScanOptions;
import dev.sluice.common.config.TableDefinition;
import dev.sluice.common.converter.JavaValueConverter;
import dev.sluice.common.converter.RowTypeBuilder;
import java.util.Collection;
import org.apache.flink.annotation.Internal;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.types.DataType;

/**
 * The settings of every source.
 *
 * @param <B> the concrete builder
 */
@PublicEvolving
public abstract class SourceBuilder<B extends SourceBuilder<B>> extends ConnectorBuilder<B> {
    private final RowTypeBuilder columns = new RowTypeBuilder();

    protected SourceBuilder() {}

    /** Declares a column to read, with one of the classes that {@link SinkBuilder} lists. */
    public final B column(String name, Class<?> type) {
        columns.add(name, JavaValueConverter.getLogicalType(name, type));
        return self();
    }

    /** Declares a column to read by its SQL type. */
    public final B column(String name, DataType type) {
        columns.add(name, type.getLogicalType());
        return self();
    }

    /** Sets the number of rows to fetch with each request. */
    public final B fetchSize(int rows) {
        return set(ScanOptions.FETCH_SIZE_KEY, rows);
    }

    @Internal
    protected final TableDefinition createTableDefinition(
            Collection<ConfigOption<?>> knownOptions) {
        TableDefinition table = createTableDefinition(getOptions(), knownOptions, columns.build());
        table.getOptions()
                .checkNotSet(ScanOptions.PARALLELISM, "in SQL; call setParallelism on the stream");
        return table;
    }
}
