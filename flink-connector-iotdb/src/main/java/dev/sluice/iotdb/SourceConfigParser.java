package dev.sluice.iotdb;

import static java.util.Objects.requireNonNull;

import dev.sluice.common.client.RetryPolicy;
import dev.sluice.common.config.InvalidOptionException;
import dev.sluice.common.config.OptionReader;
import dev.sluice.common.config.ScanOptions;
import dev.sluice.common.config.TableDefinition;
import dev.sluice.common.config.TimestampParser;
import dev.sluice.common.converter.FromRowDataConverter;
import dev.sluice.common.converter.InstantRange;
import dev.sluice.iotdb.client.IoTDBConnectionConfig;
import dev.sluice.iotdb.lookup.IoTDBLookupBackend;
import dev.sluice.iotdb.query.ReadSpec;
import dev.sluice.iotdb.query.RowFilter;
import dev.sluice.iotdb.schema.TableMapping;
import dev.sluice.iotdb.source.aggregate.AggregateScan;
import dev.sluice.iotdb.source.aggregate.AggregateSpec;
import dev.sluice.iotdb.source.bounded.AbstractScan;
import dev.sluice.iotdb.source.bounded.BoundedSourceConfig;
import dev.sluice.iotdb.source.bounded.TableScan;
import dev.sluice.iotdb.source.continuous.ContinuousScanConfig;
import dev.sluice.iotdb.source.continuous.ContinuousSourceConfig;
import dev.sluice.iotdb.source.continuous.WatermarkConverterFactory;
import dev.sluice.iotdb.source.statement.ParsedQuery;
import dev.sluice.iotdb.source.statement.QueryRowConverter;
import dev.sluice.iotdb.source.statement.QueryScan;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.jspecify.annotations.Nullable;

/** Parses and validates the scan and lookup options. */
@Internal
public final class SourceConfigParser {
    private static final int MAX_PARTITIONS = 10_000;
    private static final Set<String> QUERY_VERSIONS = Set.of("V_0_12", "V_0_13", "V_1_0");

    private final TableDefinition definition;
    private final OptionReader options;
    private final IoTDBConnectionConfig connection;
    private final RetryPolicy retryPolicy;
    private final int fetchSize;
    private final int partitionCount;
    private final InstantRange bounds;
    private final @Nullable ParsedQuery query;
    private final @Nullable QueryRowConverter queryConverter;
    private final @Nullable TableMapping table;
    private final @Nullable ContinuousScanConfig scanConfig;

    public SourceConfigParser(TableDefinition definition) {
        this.definition = definition;
        this.options = definition.getOptions();
        this.retryPolicy = ScanOptions.getRetryPolicy(options);
        this.fetchSize = options.getIntAtLeast(IoTDBOptions.FETCH_SIZE, 1);
        this.partitionCount =
                options.has(IoTDBOptions.PARTITIONS)
                        ? options.getIntAtLeast(IoTDBOptions.PARTITIONS, 1)
                        : AbstractScan.AUTO;
        if (partitionCount > MAX_PARTITIONS) {
            throw options.createInvalidValueException(
                    IoTDBOptions.PARTITIONS, "The value must be at most " + MAX_PARTITIONS + ".");
        }
        this.query =
                options.parse(
                                IoTDBOptions.QUERY,
                                sql ->
                                        new ParsedQuery(
                                                sql, DeviceLayoutParser.isTreeModel(definition)))
                        .orElse(null);
        this.scanConfig = parseContinuousConfig();
        this.bounds = parseBounds();
        IoTDBConnectionConfig connectionConfig = ConnectionConfigParser.parse(definition);
        this.connection =
                query == null
                        ? connectionConfig
                        : connectionConfig.withSqlVersion(parseQueryVersion());
        this.table = query == null ? TableMappingParser.parse(definition) : null;
        this.queryConverter = query == null ? null : parseQueryColumns(query);
        if (table != null && !table.hasTime()) {
            requireTimestampsAreMapped(table);
        }
    }

    /** Returns empty if {@code scan.query} is set. */
    public Optional<TableMapping> findTableMapping() {
        return Optional.ofNullable(table);
    }

    public boolean isContinuous() {
        return scanConfig != null;
    }

    public int[] getFullProjection() {
        return IntStream.range(0, definition.getRowType().getFieldCount()).toArray();
    }

    /** Creates a bounded or continuous source. */
    public <T> IoTDBSource<T> createSource(
            int[] projection,
            RowFilter filter,
            long limit,
            @Nullable WatermarkStrategy<RowData> clause,
            FromRowDataConverter<T> converter,
            TypeInformation<T> type) {
        if (scanConfig == null) {
            return createBoundedSource(
                    Map.of(createScan("", projection, filter, limit), converter), type);
        }
        ReadSpec readSpec = createReadSpec(projection, filter.withTimeBounds(bounds));
        WatermarkConverterFactory watermarkFactory =
                clause == null
                        ? WatermarkConverterFactory.create(readSpec.getTable())
                        : WatermarkConverterFactory.create(clause);
        return new IoTDBSource<>(
                null,
                new ContinuousSourceConfig<>(
                        connection, readSpec, scanConfig, converter, watermarkFactory),
                type);
    }

    /** Creates a source of partial aggregates. */
    public IoTDBSource<RowData> createAggregateSource(
            int[] groupColumns,
            RowFilter filter,
            List<AggregateSpec> aggregates,
            TypeInformation<RowData> type) {
        AbstractScan scan =
                new AggregateScan(
                        connection,
                        createReadSpec(groupColumns, filter.withTimeBounds(bounds)),
                        aggregates,
                        fetchSize);
        return createBoundedSource(Map.of(scan, FromRowDataConverter.identity()), type);
    }

    /** {@code keyFields} are indexes into {@code projection}. */
    public IoTDBLookupBackend createLookupBackend(
            int[] projection, RowFilter filter, int[] keyFields) {
        if (table == null) {
            throw options.createInvalidValueException(
                    IoTDBOptions.QUERY,
                    "A lookup join needs a table with 'path' or 'table-name' instead.");
        }
        return new IoTDBLookupBackend(connection, createReadSpec(projection, filter), keyFields);
    }

    /** Creates one scan of a bounded source. */
    public AbstractScan createScan(String name, int[] projection, RowFilter filter, long limit) {
        return query == null
                ? new TableScan(
                        connection,
                        createReadSpec(projection, filter.withTimeBounds(bounds)),
                        partitionCount,
                        limit,
                        fetchSize)
                : new QueryScan(
                        name,
                        connection,
                        query,
                        requireNonNull(queryConverter),
                        projection,
                        bounds,
                        partitionCount,
                        fetchSize);
    }

    <T> IoTDBSource<T> createBoundedSource(
            Map<AbstractScan, FromRowDataConverter<T>> scans, TypeInformation<T> type) {
        return new IoTDBSource<>(new BoundedSourceConfig<>(scans, retryPolicy), null, type);
    }

    /** A timestamp that 'measurement-columns' omits is read as NULL, and is probably the time. */
    private static void requireTimestampsAreMapped(TableMapping table) {
        for (int column = 0; column < table.getRowType().getFieldCount(); column++) {
            if (table.getRowType().getTypeAt(column).is(LogicalTypeFamily.TIMESTAMP)
                    && table.findMeasurement(column).isEmpty()) {
                throw new InvalidOptionException(table.formatMissingTimeError(column));
            }
        }
    }

    private ReadSpec createReadSpec(int[] projection, RowFilter filter) {
        return new ReadSpec(requireNonNull(table), projection, filter);
    }

    private @Nullable ContinuousScanConfig parseContinuousConfig() {
        if (options.get(IoTDBOptions.SCAN_MODE) == IoTDBOptions.ScanMode.BOUNDED) {
            // Continuous options are ignored, so that a hint can switch the mode.
            return null;
        }
        Stream.of(
                        IoTDBOptions.QUERY,
                        IoTDBOptions.PARTITIONS,
                        IoTDBOptions.LOWER_BOUND,
                        IoTDBOptions.UPPER_BOUND)
                .forEach(option -> options.checkNotSet(option, "with 'scan.mode' = 'bounded'"));
        if (options.get(IoTDBOptions.POLL_INTERVAL).toMillis() < 1) {
            throw options.createInvalidValueException(
                    IoTDBOptions.POLL_INTERVAL, "The value must be at least 1 ms.");
        }
        return new ContinuousScanConfig(
                options.get(IoTDBOptions.POLL_INTERVAL),
                options.get(IoTDBOptions.LATENESS),
                options.get(IoTDBOptions.IDLE_TIMEOUT),
                options.get(
                        options.has(IoTDBOptions.INCOMPLETE_ROW_TIMEOUT)
                                ? IoTDBOptions.INCOMPLETE_ROW_TIMEOUT
                                : IoTDBOptions.LATENESS),
                options.get(IoTDBOptions.MAX_CLOCK_SKEW),
                options.get(IoTDBOptions.START).equalsIgnoreCase("latest"),
                fetchSize,
                retryPolicy);
    }

    private InstantRange parseBounds() {
        boolean startsAtTime =
                scanConfig != null
                        && !options.get(IoTDBOptions.START).matches("(?i)earliest|latest");
        Instant from =
                parseInstant(startsAtTime ? IoTDBOptions.START : IoTDBOptions.LOWER_BOUND)
                        .orElse(Instant.MIN);
        Instant to = parseInstant(IoTDBOptions.UPPER_BOUND).orElse(Instant.MAX);
        if (from.isAfter(to)) {
            throw options.createInvalidValueException(
                    IoTDBOptions.UPPER_BOUND,
                    "The value is less than '" + IoTDBOptions.LOWER_BOUND.key() + "'.");
        }
        return new InstantRange(from, to);
    }

    private Optional<Instant> parseInstant(ConfigOption<String> option) {
        ChronoUnit unit = options.get(IoTDBOptions.TIME_UNIT).getUnit();
        ZoneId zone = definition.getTimeZone();
        return options.parse(option, text -> TimestampParser.parse(text, unit, zone));
    }

    private String parseQueryVersion() {
        String version = options.get(IoTDBOptions.QUERY_VERSION).toUpperCase(Locale.ROOT);
        if (!QUERY_VERSIONS.contains(version)) {
            throw options.createInvalidValueException(
                    IoTDBOptions.QUERY_VERSION,
                    "Choose one of " + new TreeSet<>(QUERY_VERSIONS) + ".");
        }
        return version;
    }

    private QueryRowConverter parseQueryColumns(ParsedQuery parsed) {
        if (parsed.findUnsplittableClause().isPresent()
                && (partitionCount > 1 || bounds.hasLowerBound() || bounds.hasUpperBound())) {
            throw options.createInvalidValueException(
                    IoTDBOptions.QUERY,
                    "A query with "
                            + parsed.findUnsplittableClause().get()
                            + " cannot be split by time without changing its"
                            + " result. Remove the 'scan.partition.*' options, to run it as one split.");
        }
        boolean relative =
                options.has(IoTDBOptions.PATH) && options.has(IoTDBOptions.DEVICE_COLUMN);
        return new QueryRowConverter(
                definition.getRowType(),
                definition.findColumnIndex(IoTDBOptions.TIME_COLUMN),
                definition.findColumnIndex(IoTDBOptions.DEVICE_COLUMN),
                relative ? DeviceLayoutParser.parseTreeModelLayout(definition) : null,
                options.get(IoTDBOptions.TIME_UNIT),
                definition.getTimeZone());
    }
}
