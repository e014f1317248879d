package dev.sluice.iotdb;

import static org.apache.flink.configuration.ConfigOptions.key;

import dev.sluice.common.config.CommonOptions;
import dev.sluice.common.config.ScanOptions;
import dev.sluice.common.config.SinkOptions;
import dev.sluice.common.lookup.LookupConfig;
import dev.sluice.iotdb.client.Precision;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.MemorySize;

/** The options of {@code 'connector' = 'iotdb'}. */
@PublicEvolving
public final class IoTDBOptions {

    /** IoTDB's data models. */
    public enum Model {
        TREE,
        TABLE
    }

    /** The guarantee of a completed checkpoint. */
    public enum Durability {
        /** The rows are on the server's disk. */
        FLUSHED,
        /** The server has acknowledged the rows, and may lose them in a crash. */
        ACKNOWLEDGED
    }

    /** What a sink does with a stored value where the row has NULL. */
    public enum NullMode {
        /** Keeps the stored value. */
        SKIP,
        /** Deletes the stored value. */
        DELETE
    }

    /** Whether a scan ends. */
    public enum ScanMode {
        BOUNDED,
        CONTINUOUS
    }

    public static final ConfigOption<String> NODE_URLS =
            createStringOption(
                    "node-urls",
                    "List the DataNodes as host:port, such as 'localhost:6667'.",
                    "node_urls");
    public static final ConfigOption<Duration> TIMEOUT =
            key("connection.timeout")
                    .durationType()
                    .defaultValue(Duration.ofMinutes(2))
                    .withFallbackKeys("connection_timeout_in_ms")
                    .withDescription("The timeout of one request.");
    public static final ConfigOption<Boolean> COMPRESSION =
            createBooleanOption(
                    "connection.compression",
                    false,
                    "Uses Thrift's compact protocol; it must match the server.",
                    "enable_rpc_compression");
    public static final ConfigOption<Boolean> FOLLOW_LEADERS =
            createBooleanOption(
                    "connection.follow-leaders",
                    false,
                    "Writes directly to the leader of a device's region.",
                    "enable_cache_leader");
    public static final ConfigOption<MemorySize> BUFFER_SIZE =
            key("connection.buffer-size")
                    .memoryType()
                    .defaultValue(MemorySize.parse("256 kb"))
                    .withFallbackKeys("thrift_default_buffer_size", "default_thrift_buffer_size")
                    .withDescription("The initial size of a connection's buffers.");
    public static final ConfigOption<MemorySize> MAX_FRAME_SIZE =
            key("connection.max-frame-size")
                    .memoryType()
                    .defaultValue(MemorySize.ofMebiBytes(256))
                    .withFallbackKeys("thrift_max_frame_size", "max_thrift_frame_size")
                    .withDescription("The maximum size of a request or response.");

    public static final ConfigOption<Model> MODEL =
            key("model")
                    .enumType(Model.class)
                    .defaultValue(Model.TREE)
                    .withDescription("The data model.");
    public static final ConfigOption<String> PATH =
            createStringOption(
                    "path",
                    "Give one device, a prefix for 'device-column', or a template such as root.plant.{site}.",
                    "storage_group");
    public static final ConfigOption<String> DEVICE_COLUMN =
            createStringOption(
                    "device-column",
                    "The column that holds the device's path below 'path'.",
                    "key_device");
    public static final ConfigOption<Boolean> ALIGNED =
            createBooleanOption("aligned", true, "Whether new devices are aligned.");
    public static final ConfigOption<String> DATABASE =
            createStringOption("database", "Name the database of the table model.");
    public static final ConfigOption<String> TABLE_NAME =
            key("table-name")
                    .stringType()
                    .defaultValue("${table_name}")
                    .withDescription("The table's name, or a template such as readings_{site}.");
    public static final ConfigOption<String> TAG_COLUMNS =
            createStringOption("tag-columns", "The columns that identify a device.");
    public static final ConfigOption<String> ATTRIBUTE_COLUMNS =
            createStringOption(
                    "attribute-columns", "The columns that are stored once for each device.");
    public static final ConfigOption<String> TIME_COLUMN =
            createStringOption(
                    "time-column", "Name the column that holds each row's time.", "key_timestamp");
    public static final ConfigOption<Precision> TIME_UNIT =
            key("time-unit")
                    .enumType(Precision.class)
                    .defaultValue(Precision.MS)
                    .withDescription("The unit of numeric timestamps.");
    public static final ConfigOption<String> MEASUREMENT_COLUMNS =
            createStringOption(
                    "measurement-columns",
                    "The columns to store as values. Default: all others.",
                    "key_measurement_fields");

    public static final ConfigOption<Integer> MAX_ROWS = SinkOptions.createMaxRowsOption(200_000);
    public static final ConfigOption<MemorySize> MAX_SIZE =
            SinkOptions.createMaxSizeOption(MemorySize.ofMebiBytes(16));
    public static final ConfigOption<Duration> INTERVAL =
            SinkOptions.createIntervalOption(Duration.ofMillis(500));
    public static final ConfigOption<Integer> CONCURRENCY = SinkOptions.createConcurrencyOption(2);
    public static final ConfigOption<Durability> DURABILITY =
            key("sink.durability")
                    .enumType(Durability.class)
                    .defaultValue(Durability.FLUSHED)
                    .withDescription("The guarantee of a completed checkpoint.");
    public static final ConfigOption<MemorySize> MAX_UNFLUSHED_SIZE =
            key("sink.max-unflushed-size")
                    .memoryType()
                    .defaultValue(MemorySize.ofMebiBytes(512))
                    .withDescription(
                            "The size of a subtask's journal file that triggers an early flush.");
    public static final ConfigOption<NullMode> NULL_MODE =
            key("null-mode")
                    .enumType(NullMode.class)
                    .noDefaultValue()
                    .withDescription(
                            "What NULL does to a stored value. Default: skip in inserts, delete in updates.");
    public static final ConfigOption<Boolean> TRUNCATE_TIME =
            createBooleanOption(
                    "sink.truncate-time", false, "Truncates timestamps to the server's precision.");
    public static final ConfigOption<Boolean> ALLOW_ROUNDING =
            createBooleanOption(
                    "sink.allow-rounding",
                    false,
                    "Writes to series whose encoding rounds the values.");

    public static final ConfigOption<Boolean> USE_PROCESSING_TIME =
            createBooleanOption(
                    "sink.use-processing-time",
                    false,
                    "Stores processing time, even if the table declares a WATERMARK.");

    public static final ConfigOption<Boolean> CONSTANT_KEYS =
            key("lookup.constant-keys")
                    .booleanType()
                    .noDefaultValue()
                    .withDescription(
                            "Lets a streaming lookup join have only constant keys. Default: true, unless the scan is continuous.");
    public static final ConfigOption<Boolean> USE_LATEST_ROW =
            createBooleanOption(
                    "lookup.use-latest-row",
                    false,
                    "Lets a lookup without a time key read the time of the device's latest row.");

    public static final ConfigOption<String> QUERY =
            createStringOption(
                    "scan.query", "A query in IoTDB's SQL, read in place of the table.", "sql");
    public static final ConfigOption<String> QUERY_VERSION =
            key("scan.query.version")
                    .stringType()
                    .defaultValue("V_1_0")
                    .withFallbackKeys("version")
                    .withDescription("The SQL version that the query is written in.");
    public static final ConfigOption<String> LOWER_BOUND =
            createStringOption(
                    "scan.partition.lower-bound", "The first time to read.", "lower_bound");
    public static final ConfigOption<String> UPPER_BOUND =
            createStringOption(
                    "scan.partition.upper-bound", "The last time to read.", "upper_bound");
    public static final ConfigOption<Integer> PARTITIONS =
            key("scan.partition.num")
                    .intType()
                    .noDefaultValue()
                    .withFallbackKeys("num_partitions")
                    .withDescription(
                            "The number of time ranges. Default: derived from the data and the parallelism.");
    public static final ConfigOption<Integer> FETCH_SIZE =
            ScanOptions.createFetchSizeOption(10_000);
    public static final ConfigOption<ScanMode> SCAN_MODE =
            key("scan.mode")
                    .enumType(ScanMode.class)
                    .defaultValue(ScanMode.BOUNDED)
                    .withDescription("Whether the scan ends, or polls for new rows.");
    public static final ConfigOption<Duration> POLL_INTERVAL =
            key("scan.continuous.interval")
                    .durationType()
                    .defaultValue(Duration.ofSeconds(1))
                    .withDescription("The time between polls.");
    public static final ConfigOption<Duration> LATENESS =
            key("scan.continuous.lateness")
                    .durationType()
                    .noDefaultValue()
                    .withDescription(
                            "Polling cannot see a row that is older than its device's newest row by more than this. Set how far a device's own rows may be out of order, such as"
                                    + " '10 s', or '0 s' if they never are.");
    public static final ConfigOption<String> START =
            key("scan.continuous.start")
                    .stringType()
                    .defaultValue("earliest")
                    .withDescription("earliest, latest or a time.");
    public static final ConfigOption<Duration> IDLE_TIMEOUT =
            key("scan.continuous.idle-timeout")
                    .durationType()
                    .defaultValue(Duration.ofMinutes(1))
                    .withDescription(
                            "The time without new rows after which a device no longer delays the watermark.");
    public static final ConfigOption<Duration> INCOMPLETE_ROW_TIMEOUT =
            key("scan.continuous.incomplete-row-timeout")
                    .durationType()
                    .noDefaultValue()
                    .withDescription(
                            "How long a row with a NULL measurement waits for another insert at its"
                                    + " timestamp. Defaults to 'scan.continuous.lateness'.");
    public static final ConfigOption<Duration> MAX_CLOCK_SKEW =
            key("scan.continuous.max-clock-skew")
                    .durationType()
                    .defaultValue(Duration.ZERO)
                    .withDescription(
                            "How far a timestamp may be ahead of the reader's clock and still advance"
                                    + " the watermark and its device's offset.");

    /** The connection options. */
    public static final List<ConfigOption<?>> CONNECTION =
            concatOptions(
                    List.of(
                            List.of(
                                    NODE_URLS,
                                    TIMEOUT,
                                    COMPRESSION,
                                    FOLLOW_LEADERS,
                                    BUFFER_SIZE,
                                    MAX_FRAME_SIZE),
                            CommonOptions.LOGIN,
                            CommonOptions.TLS));

    public static final List<ConfigOption<?>> ALL =
            concatOptions(
                    List.of(
                            CONNECTION,
                            List.of(
                                    MODEL,
                                    PATH,
                                    DEVICE_COLUMN,
                                    ALIGNED,
                                    DATABASE,
                                    TABLE_NAME,
                                    TAG_COLUMNS,
                                    ATTRIBUTE_COLUMNS),
                            List.of(
                                    TIME_COLUMN,
                                    TIME_UNIT,
                                    CommonOptions.TIME_ZONE,
                                    MEASUREMENT_COLUMNS),
                            List.of(
                                    MAX_ROWS,
                                    MAX_SIZE,
                                    INTERVAL,
                                    CONCURRENCY,
                                    DURABILITY,
                                    MAX_UNFLUSHED_SIZE,
                                    NULL_MODE,
                                    TRUNCATE_TIME,
                                    ALLOW_ROUNDING),
                            List.of(USE_PROCESSING_TIME, USE_LATEST_ROW, CONSTANT_KEYS),
                            SinkOptions.ALL,
                            List.of(
                                    QUERY,
                                    QUERY_VERSION,
                                    LOWER_BOUND,
                                    UPPER_BOUND,
                                    PARTITIONS,
                                    FETCH_SIZE),
                            List.of(SCAN_MODE, POLL_INTERVAL, LATENESS, START, IDLE_TIMEOUT),
                            List.of(INCOMPLETE_ROW_TIMEOUT, MAX_CLOCK_SKEW),
                            ScanOptions.ALL,
                            LookupConfig.OPTIONS));

    /** Hints for unknown keys whose most similar option has another meaning. */
    @Internal
    public static final Map<String, String> UNKNOWN_OPTION_HINTS =
            Map.of(
                    "measurement-column",
                    "Each column is the measurement of its own name, so a measurement name cannot come from the data. Pivot the rows into one column for each measurement.");

    private IoTDBOptions() {}

    private static ConfigOption<String> createStringOption(
            String name, String description, String... fallbackKeys) {
        return key(name)
                .stringType()
                .noDefaultValue()
                .withFallbackKeys(fallbackKeys)
                .withDescription(description);
    }

    private static ConfigOption<Boolean> createBooleanOption(
            String name, boolean defaultValue, String description, String... fallbackKeys) {
        return key(name)
                .booleanType()
                .defaultValue(defaultValue)
                .withFallbackKeys(fallbackKeys)
                .withDescription(description);
    }

    private static List<ConfigOption<?>> concatOptions(List<List<ConfigOption<?>>> groups) {
        return groups.stream().flatMap(List::stream).collect(Collectors.toUnmodifiableList());
    }
}
