package dev.sluice.iotdb;

import dev.sluice.common.RowMapper;
import dev.sluice.common.SourceBuilder;
import dev.sluice.common.config.InvalidOptionException;
import dev.sluice.common.config.ListParser;
import dev.sluice.common.config.ScanOptions;
import dev.sluice.common.config.TableDefinition;
import dev.sluice.common.converter.FromRowDataConverter;
import dev.sluice.iotdb.query.Dialect;
import dev.sluice.iotdb.query.RowFilter;
import dev.sluice.iotdb.source.bounded.AbstractScan;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/**
 * Builds an {@link IoTDBSource}:
 *
 * <pre>{@code
 * IoTDBSource<Double> source = IoTDBSource.builder()
 *         .nodeUrls("localhost:6667").username("root").password("root")
 *         .path("root.plant.pump")
 *         .column("speed", Double.class)
 *         .build(row -> row.get("speed", Double.class), Types.DOUBLE);
 * }</pre>
 *
 * <p>For several named queries, use {@link #addQuery} and {@link #buildQueries}.
 */
@PublicEvolving
public final class IoTDBSourceBuilder extends SourceBuilder<IoTDBSourceBuilder> {
    private final Map<String, Consumer<IoTDBSourceBuilder>> queries = new LinkedHashMap<>();

    IoTDBSourceBuilder() {}

    /** Sets the DataNodes, each as {@code host:port}. */
    public IoTDBSourceBuilder nodeUrls(String... nodes) {
        return set(IoTDBOptions.NODE_URLS, String.join(",", nodes));
    }

    /** Sets one device, a prefix, or a template such as {@code root.plant.{site}}. */
    public IoTDBSourceBuilder path(String path) {
        return set(IoTDBOptions.PATH, path);
    }

    /** Sets the column for the device's path below {@link #path}. */
    public IoTDBSourceBuilder deviceColumn(String column) {
        return set(IoTDBOptions.DEVICE_COLUMN, column);
    }

    /** Sets the column for each row's timestamp. */
    public IoTDBSourceBuilder timeColumn(String column) {
        return set(IoTDBOptions.TIME_COLUMN, column);
    }

    /** Reads from the table model. {@code table} may be a template. */
    public IoTDBSourceBuilder table(String database, String table) {
        return set(IoTDBOptions.MODEL, IoTDBOptions.Model.TABLE)
                .set(IoTDBOptions.DATABASE, database)
                .set(IoTDBOptions.TABLE_NAME, table);
    }

    /** Sets the table-model columns that identify a device. */
    public IoTDBSourceBuilder tagColumns(String... columns) {
        return set(IoTDBOptions.TAG_COLUMNS, ListParser.join(columns));
    }

    /** Sets the table-model columns that are stored once for each device. */
    public IoTDBSourceBuilder attributeColumns(String... columns) {
        return set(IoTDBOptions.ATTRIBUTE_COLUMNS, ListParser.join(columns));
    }

    /** Reads the result of a query in IoTDB's SQL. */
    public IoTDBSourceBuilder query(String sql) {
        return set(IoTDBOptions.QUERY, sql);
    }

    /** Limits the read to the inclusive range from {@code first} to {@code last}. */
    public IoTDBSourceBuilder between(Instant first, Instant last) {
        return set(IoTDBOptions.LOWER_BOUND, first).set(IoTDBOptions.UPPER_BOUND, last);
    }

    /** Sets the number of time ranges, which is otherwise chosen from the data. */
    public IoTDBSourceBuilder partitions(int count) {
        return set(IoTDBOptions.PARTITIONS, count);
    }

    /**
     * Reads the history, and then polls for new rows.
     *
     * @param lateness how far a device's rows may be out of order; later rows are not read
     */
    public IoTDBSourceBuilder continuous(Duration lateness) {
        return set(IoTDBOptions.SCAN_MODE, IoTDBOptions.ScanMode.CONTINUOUS)
                .set(IoTDBOptions.LATENESS, lateness);
    }

    /**
     * Adds a named query. Its builder inherits this builder's options, may override the connection
     * options, and needs a {@link #query} and columns. {@code name} is stored in savepoints.
     */
    public IoTDBSourceBuilder addQuery(String name, Consumer<IoTDBSourceBuilder> query) {
        if (name.isEmpty() || queries.putIfAbsent(name, query) != null) {
            throw new InvalidOptionException(
                    "Query name '" + name + "' is empty or already in use.");
        }
        return this;
    }

    /**
     * Validates the options and creates the source.
     *
     * @throws IllegalArgumentException if an option is invalid
     */
    public <T> IoTDBSource<T> build(RowMapper<T> mapper, TypeInformation<T> type) {
        if (!queries.isEmpty()) {
            throw new InvalidOptionException(
                    "Build named queries with buildQueries, whose mapper receives each row's query name.");
        }
        TableDefinition table = createTableDefinition(IoTDBOptions.ALL);
        SourceConfigParser config = new SourceConfigParser(table);
        return config.createSource(
                config.getFullProjection(),
                RowFilter.ALL,
                Dialect.NO_LIMIT,
                null,
                FromRowDataConverter.forMapper(table.getRowType(), mapper),
                type);
    }

    /** Like {@link #build}, for the queries of {@link #addQuery}. */
    public <T> IoTDBSource<T> buildQueries(QueryRowMapper<T> mapper, TypeInformation<T> type) {
        Map<AbstractScan, FromRowDataConverter<T>> scans = new LinkedHashMap<>();
        SourceConfigParser config = null;
        for (Map.Entry<String, Consumer<IoTDBSourceBuilder>> query : queries.entrySet()) {
            String name = query.getKey();
            TableDefinition table = defineQuery(name, query.getValue());
            config = new SourceConfigParser(table);
            scans.put(
                    config.createScan(
                            name, config.getFullProjection(), RowFilter.ALL, Dialect.NO_LIMIT),
                    FromRowDataConverter.forMapper(
                            table.getRowType(), row -> mapper.map(name, row)));
        }
        if (config == null) {
            throw new InvalidOptionException(
                    "No query has been added. Call addQuery once for each.");
        }
        return config.createBoundedSource(scans, type);
    }

    @Override
    protected IoTDBSourceBuilder self() {
        return this;
    }

    private TableDefinition defineQuery(String name, Consumer<IoTDBSourceBuilder> configurer) {
        IoTDBSourceBuilder query = new IoTDBSourceBuilder();
        getOptions().forEach(query::option);
        configurer.accept(query);
        String retriesKey = ScanOptions.MAX_RETRIES.key();
        if (!Objects.equals(query.getOptions().get(retriesKey), getOptions().get(retriesKey))) {
            throw new InvalidOptionException(
                    String.format(
                            "Query '%s' sets '%s', which applies to the whole source. Set it on the source's builder.",
                            name, retriesKey));
        }
        TableDefinition table = query.createTableDefinition(IoTDBOptions.ALL);
        if (!table.getOptions().has(IoTDBOptions.QUERY)) {
            throw new InvalidOptionException(
                    "Query '" + name + "' has no SQL. Call query(...) on its builder.");
        }
        return table;
    }
}
