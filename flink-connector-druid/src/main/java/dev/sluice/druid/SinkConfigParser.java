package dev.sluice.druid;

import dev.sluice.common.config.InvalidOptionException;
import dev.sluice.common.config.OptionReader;
import dev.sluice.common.config.SinkOptions;
import dev.sluice.common.config.TableDefinition;
import dev.sluice.common.sink.InvalidRowConfig;
import dev.sluice.druid.client.DruidConnectionConfig;
import dev.sluice.druid.client.model.Granularity;
import dev.sluice.druid.converter.DatasourceTemplate;
import dev.sluice.druid.schema.DruidColumn;
import dev.sluice.druid.schema.TimeColumn;
import dev.sluice.druid.sink.BufferConfig;
import dev.sluice.druid.sink.CommitExecutorConfig;
import dev.sluice.druid.sink.DruidSinkConfig;
import dev.sluice.druid.sink.IngestionMode;
import dev.sluice.druid.sink.SchemaConfig;
import dev.sluice.druid.sink.storage.DeepStorageLayout;
import dev.sluice.druid.sink.storage.StorageLocations;
import dev.sluice.druid.sink.task.DataSchemaBuilder;
import dev.sluice.druid.sink.task.TaskContext;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.core.fs.Path;

/** Parses and validates the options of a sink. */
@Internal
public final class SinkConfigParser {
    private static final MemorySize MAX_BUFFER_SIZE = MemorySize.ofMebiBytes(512);
    private static final Duration MIN_ORPHAN_RETENTION = Duration.ofHours(1);

    private SinkConfigParser() {}

    /** If {@code overwrite} is true, the job replaces each interval that it writes to. */
    public static DruidSinkConfig parse(TableDefinition table, boolean overwrite) {
        OptionReader options = table.getOptions();
        DruidConnectionConfig connection = ConnectionConfigParser.parse(options);
        DatasourceTemplate datasource = SchemaConfigParser.parseDatasource(table);
        TimeColumn timeColumn = SchemaConfigParser.parseTimeColumn(table);
        SchemaConfigParser.checkTimeSource(table, timeColumn);
        List<DruidColumn> columns = SchemaConfigParser.parseColumns(table, timeColumn);
        Granularity segmentGranularity =
                SchemaConfigParser.parseGranularity(
                        options, DruidOptions.SEGMENT_GRANULARITY, Granularity.MINUTE);
        Granularity queryGranularity =
                SchemaConfigParser.parseGranularity(
                        options, DruidOptions.QUERY_GRANULARITY, Granularity.NONE);
        if (!queryGranularity.isNestedIn(segmentGranularity)) {
            throw options.createInvalidValueException(
                    DruidOptions.QUERY_GRANULARITY,
                    "The value must divide 'segment-granularity' evenly.");
        }
        DataSchemaBuilder schema = new DataSchemaBuilder(columns);
        options.parse(DruidOptions.ROLLUP_METRICS, schema::withMetrics);

        options.checkMutuallyExclusive(DruidOptions.STAGING_PATH, DruidOptions.DEEP_STORAGE_PATH);
        Path directory = parseDirectory(options, DruidOptions.STAGING_PATH).orElse(null);
        IngestionMode mode = directory == null ? IngestionMode.INLINE : IngestionMode.STAGED;
        ConfigOption<MemorySize> maxSize = DruidOptions.MAX_SIZE;
        Optional<Path> deepStorage = parseDirectory(options, DruidOptions.DEEP_STORAGE_PATH);
        if (deepStorage.isPresent()) {
            directory = DeepStorageLayout.getPendingDirectory(deepStorage.get());
            mode = IngestionMode.SEGMENTS;
            maxSize = DruidOptions.MAX_SIZE_FOR_SEGMENTS;
        }
        SchemaConfig schemaConfig =
                new SchemaConfig(
                        datasource,
                        timeColumn,
                        columns,
                        segmentGranularity,
                        queryGranularity,
                        schema.toJson(segmentGranularity, queryGranularity),
                        overwrite && !options.has(DruidOptions.SEGMENT_GRANULARITY),
                        options.get(DruidOptions.ALLOW_TYPE_CHANGE));
        DruidSinkConfig config =
                new DruidSinkConfig(
                        connection,
                        schemaConfig,
                        parseBufferConfig(options, maxSize),
                        parseExecutorConfig(options),
                        mode,
                        directory,
                        overwrite,
                        options.get(DruidOptions.DELIVERY_GUARANTEE)
                                == DeliveryGuarantee.EXACTLY_ONCE,
                        SinkOptions.getRetryPolicy(options),
                        new InvalidRowConfig(options));
        validateConfig(config, options);
        return config;
    }

    private static BufferConfig parseBufferConfig(
            OptionReader options, ConfigOption<MemorySize> maxSize) {
        return new BufferConfig(
                options.getIntAtLeast(DruidOptions.MAX_ROWS, 1),
                options.getBytesAtMost(maxSize, MAX_BUFFER_SIZE),
                options.get(DruidOptions.FLUSH_INTERVAL),
                options.find(DruidOptions.MAX_PENDING_SIZE).map(MemorySize::getBytes).orElse(null));
    }

    private static CommitExecutorConfig parseExecutorConfig(OptionReader options) {
        return new CommitExecutorConfig(
                options.getPrefixedEntries(DruidOptions.TASK_CONTEXT),
                options.get(DruidOptions.TASK_START_TIMEOUT),
                options.getIntAtLeast(DruidOptions.CONCURRENCY, 1),
                options.getIntAtLeast(SinkOptions.MAX_RETRIES, 0),
                options.find(DruidOptions.WAIT_UNTIL_QUERYABLE).orElse(null),
                options.get(DruidOptions.QUERYABLE_TIMEOUT),
                options.findList(DruidOptions.SKIP_COMMITS).orElse(List.of()),
                options.get(DruidOptions.ORPHAN_RETENTION));
    }

    private static void validateConfig(DruidSinkConfig config, OptionReader options) {
        if (config.getExecutorConfig().getTaskStartTimeout().isZero()) {
            throw options.createInvalidValueException(
                    DruidOptions.TASK_START_TIMEOUT, "The value must be positive.");
        }
        if (options.get(DruidOptions.DELIVERY_GUARANTEE) == DeliveryGuarantee.NONE) {
            throw options.createInvalidValueException(
                    DruidOptions.DELIVERY_GUARANTEE, "Choose exactly-once or at-least-once.");
        }
        if (config.getExecutorConfig().getOrphanRetention().compareTo(MIN_ORPHAN_RETENTION) < 0) {
            throw options.createInvalidValueException(
                    DruidOptions.ORPHAN_RETENTION,
                    "The value must be at least 1 h, and exceed the time that any commit is pending.");
        }
        if (config.isOverwrite()
                && (config.getIngestionMode() != IngestionMode.STAGED || !config.isExactlyOnce())) {
            throw new InvalidOptionException(
                    "An overwrite must be a single task, so it requires"
                            + " 'sink.staging-path', and 'sink.delivery-guarantee' = 'exactly-once'.");
        }
        for (String key : config.getExecutorConfig().getTaskContext().keySet()) {
            if (TaskContext.RESERVED.contains(key)) {
                throw new InvalidOptionException(
                        "Option 'sink.task-context."
                                + key
                                + "' is set by the sink, whose guarantee depends on it. Remove the option.");
            }
        }
        if (config.getIngestionMode() != IngestionMode.INLINE) {
            options.checkNotSet(
                    DruidOptions.MAX_PENDING_SIZE,
                    "without 'sink.staging-path' and 'sink.deep-storage-path'");
        }
        if (config.getIngestionMode() == IngestionMode.SEGMENTS) {
            String instead = "without 'sink.deep-storage-path'; use 'sink.staging-path' instead";
            options.checkNotSet(DruidOptions.ROLLUP_METRICS, instead);
            for (DruidColumn column : config.getSchemaConfig().getColumns()) {
                if (!column.getDruidType().isScalar()) {
                    throw new InvalidOptionException(
                            "Column '"
                                    + column.getName()
                                    + "' is an ARRAY, MAP or ROW, which can be written only "
                                    + instead
                                    + ".");
                }
            }
        }
    }

    private static Optional<Path> parseDirectory(
            OptionReader options, ConfigOption<String> option) {
        return options.parse(
                option,
                text -> {
                    Path directory = new Path(text);
                    StorageLocations.validateDirectory(
                            directory.toUri(), option.equals(DruidOptions.DEEP_STORAGE_PATH));
                    return directory;
                });
    }
}
