package dev.sluice.iotdb;

import dev.sluice.common.Getter;
import dev.sluice.common.SinkBuilder;
import dev.sluice.common.config.ListParser;
import java.util.Map;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * Builds an {@link IoTDBSink}:
 *
 * <pre>{@code
 * IoTDBSink<Reading> sink = IoTDBSink.<Reading>builder()
 *         .nodeUrls("localhost:6667").username("root").password("root")
 *         .path("root.plant.pump")
 *         .column("ts", Instant.class, reading -> reading.time)
 *         .column("speed", Double.class, reading -> reading.speed)
 *         .timeColumn("ts")
 *         .build();
 * }</pre>
 *
 * <p>Columns that are neither the device nor the time are measurements.
 *
 * @param <T> the type of the stream elements
 */
@PublicEvolving
public final class IoTDBSinkBuilder<T> extends SinkBuilder<T, IoTDBSinkBuilder<T>> {
    private @Nullable Getter<T, RowKind> kindGetter;

    IoTDBSinkBuilder() {}

    /** Sets the DataNodes, each as {@code host:port}. */
    public IoTDBSinkBuilder<T> nodeUrls(String... nodes) {
        return set(IoTDBOptions.NODE_URLS, String.join(",", nodes));
    }

    /** Sets one device, a prefix, or a template such as {@code root.plant.{site}}. */
    public IoTDBSinkBuilder<T> path(String path) {
        return set(IoTDBOptions.PATH, path);
    }

    /** Sets the column with the device's path below {@link #path}. */
    public IoTDBSinkBuilder<T> deviceColumn(String column) {
        return set(IoTDBOptions.DEVICE_COLUMN, column);
    }

    /** Sets the time column. Without one, rows are stored with processing time. */
    public IoTDBSinkBuilder<T> timeColumn(String column) {
        return set(IoTDBOptions.TIME_COLUMN, column);
    }

    /** Stores rows with processing time. Mutually exclusive with {@link #timeColumn}. */
    public IoTDBSinkBuilder<T> useProcessingTime() {
        return set(IoTDBOptions.USE_PROCESSING_TIME, true);
    }

    /** Writes to the table model. {@code table} may be a template. */
    public IoTDBSinkBuilder<T> table(String database, String table) {
        return set(IoTDBOptions.MODEL, IoTDBOptions.Model.TABLE)
                .set(IoTDBOptions.DATABASE, database)
                .set(IoTDBOptions.TABLE_NAME, table);
    }

    /** Sets the table-model columns that identify a device. */
    public IoTDBSinkBuilder<T> tagColumns(String... columns) {
        return set(IoTDBOptions.TAG_COLUMNS, ListParser.join(columns));
    }

    /** Sets the table-model columns that are stored once for each device. */
    public IoTDBSinkBuilder<T> attributeColumns(String... columns) {
        return set(IoTDBOptions.ATTRIBUTE_COLUMNS, ListParser.join(columns));
    }

    /** Sets the guarantee of a completed checkpoint. */
    public IoTDBSinkBuilder<T> durability(IoTDBOptions.Durability durability) {
        return set(IoTDBOptions.DURABILITY, durability);
    }

    /**
     * Makes the input a changelog, keyed by device and time and written in order for each key. Each
     * row then replaces its point, unless {@code null-mode} is {@code skip}.
     */
    public IoTDBSinkBuilder<T> changelog(Getter<T, RowKind> kindGetter) {
        this.kindGetter = kindGetter;
        return this;
    }

    /**
     * Validates the options and creates the sink.
     *
     * @throws IllegalArgumentException if an option is invalid
     */
    public IoTDBSink<T> build() {
        SinkConfigParser config = new SinkConfigParser(createTableDefinition(IoTDBOptions.ALL));
        if (kindGetter != null) {
            config.getUpsertKey();
        }
        return config.createSink(
                createRowConverter(kindGetter),
                kindGetter == null ? null : IoTDBOptions.NullMode.DELETE,
                kindGetter != null,
                column -> true);
    }

    @Override
    protected IoTDBSinkBuilder<T> self() {
        return this;
    }

    @Override
    protected Map<String, String> getUnknownOptionHints() {
        return IoTDBOptions.UNKNOWN_OPTION_HINTS;
    }
}
