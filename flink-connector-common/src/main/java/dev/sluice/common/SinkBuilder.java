package dev.sluice.common;

import dev.sluice.common.config.SinkOptions;
import dev.sluice.common.config.TableDefinition;
import dev.sluice.common.converter.GetterRowConverter;
import dev.sluice.common.converter.JavaValueConverter;
import dev.sluice.common.converter.RowTypeBuilder;
import dev.sluice.common.converter.ToRowDataConverter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * The settings of every sink.
 *
 * @param <T> the type of the stream elements
 * @param <B> the concrete builder
 */
@PublicEvolving
public abstract class SinkBuilder<T, B extends SinkBuilder<T, B>> extends ConnectorBuilder<B> {
    private final RowTypeBuilder columns = new RowTypeBuilder();
    private final List<Getter<T, ?>> getters = new ArrayList<>();

    protected SinkBuilder() {}

    /**
     * Declares a column and how to take its value from an element.
     *
     * @param type a primitive or its box, {@code String}, {@code byte[]}, {@code BigDecimal},
     *     {@code Instant}, {@code LocalDateTime}, {@code LocalDate} or {@code LocalTime}
     */
    public final <V> B column(String name, Class<V> type, Getter<T, V> getter) {
        return addColumn(name, JavaValueConverter.getLogicalType(name, type), getter);
    }

    /**
     * Declares a column by its SQL type. The getter returns a {@code List} or an array for an
     * ARRAY, a {@code Map} for a MAP, and a {@code Map} by field name or a {@code Row} for a ROW.
     */
    public final B column(String name, DataType type, Getter<T, ?> getter) {
        return addColumn(name, type.getLogicalType(), getter);
    }

    /** Sets the row count at which a batch is sent. */
    public final B bufferFlushMaxRows(int rows) {
        return set(SinkOptions.MAX_ROWS_KEY, rows);
    }

    /** Sets the size at which a batch is sent. */
    public final B bufferFlushMaxSize(MemorySize size) {
        return set(SinkOptions.MAX_SIZE_KEY, size);
    }

    /** Sets the longest time that a row is buffered; zero disables the timer. */
    public final B bufferFlushInterval(Duration interval) {
        return set(SinkOptions.INTERVAL_KEY, interval);
    }

    /** Sets the maximum number of in-flight requests of each subtask. */
    public final B concurrency(int requests) {
        return set(SinkOptions.CONCURRENCY_KEY, requests);
    }

    /** Sets how often a request is retried after a retriable error. */
    public final B maxRetries(int retries) {
        return set(SinkOptions.MAX_RETRIES, retries);
    }

    /** Sets whether an invalid row fails the job, which is the default, or is skipped. */
    public final B onError(OnError action) {
        return set(SinkOptions.ON_ERROR, action);
    }

    /** Sets a directory on a Flink file system for the rows that {@link OnError#SKIP} drops. */
    public final B deadLetterPath(String path) {
        return set(SinkOptions.DEAD_LETTER_PATH, path);
    }

    @Internal
    protected final TableDefinition createTableDefinition(
            Collection<ConfigOption<?>> knownOptions) {
        TableDefinition table = createTableDefinition(getOptions(), knownOptions, columns.build());
        table.getOptions()
                .checkNotSet(SinkOptions.PARALLELISM, "in SQL; call setParallelism on the stream");
        return table;
    }

    /** If {@code kindGetter} is null, every element is an insert. */
    @Internal
    protected final ToRowDataConverter<T> createRowConverter(
            @Nullable Getter<T, RowKind> kindGetter) {
        return new GetterRowConverter<>(columns.build(), getters, kindGetter);
    }

    private B addColumn(String name, LogicalType type, Getter<T, ?> getter) {
        columns.add(name, type);
        getters.add(getter);
        return self();
    }
}
