package dev.sluice.obhbase;

import static org.apache.flink.configuration.ConfigOptions.key;

import dev.sluice.common.config.CommonOptions;
import dev.sluice.common.config.ScanOptions;
import dev.sluice.common.config.SinkOptions;
import dev.sluice.common.lookup.LookupConfig;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.MemorySize;

/** The options of the connector {@code obhbase}. */
@PublicEvolving
public final class ObHBaseOptions {
    public static final ConfigOption<String> ODP_ADDRESS =
            createStringOption(
                    "odp-address", "The proxy's RPC address, as host:port. Selects ODP mode.");
    public static final ConfigOption<Boolean> ODP_MODE =
            key("odp-mode")
                    .booleanType()
                    .noDefaultValue()
                    .withFallbackKeys("useOdpMode")
                    .withDescription(
                            "Uses the host and port of 'jdbc-url' as the proxy's address.");
    public static final ConfigOption<String> CONFIG_URL =
            createStringOption(
                    "config-url", "The URL that lists the cluster's root servers.", "obConfigUrl");
    public static final ConfigOption<String> JDBC_URL =
            createStringOption(
                    "jdbc-url", "The SQL address, queried if 'config-url' is not set.", "jdbcUrl");
    public static final ConfigOption<String> SYS_USERNAME =
            createStringOption(
                    "sys-username",
                    "In direct mode, an account of the sys tenant reads the routing tables. To use a proxy instead, set 'odp-address'.",
                    "obSysUser");
    public static final ConfigOption<String> SYS_PASSWORD =
            createStringOption("sys-password", "The password of 'sys-username'.", "obSysPassword");
    public static final ConfigOption<String> SYS_PASSWORD_FILE =
            CommonOptions.createFileOption(SYS_PASSWORD);
    public static final ConfigOption<String> DATABASE =
            createStringOption("database", "The database of the table.", "dbName");
    public static final ConfigOption<String> TABLE_NAME =
            createStringOption("table-name", "The table's name, without $family.", "table");

    public static final ConfigOption<String> ROWKEY =
            createStringOption(
                    "rowkey",
                    "The row key template, as in '{shop}_{id:text}'. Optional if the primary key is one column.");
    public static final ConfigOption<Boolean> ROWKEY_CHECK =
            key("rowkey.check")
                    .booleanType()
                    .defaultValue(true)
                    .withDescription("Rejects a value that makes the row key ambiguous.");
    public static final ConfigOption<String> COLUMN_FAMILY =
            createStringOption(
                    "column-family",
                    "The family of each column that is not named family:qualifier.");
    public static final ConfigOption<String> CELL_COLUMNS =
            createStringOption(
                    "cell-columns",
                    "The columns stored as cells. Default: those named family:qualifier, and all others but the row key and the version.");
    public static final ConfigOption<String> VERSION_COLUMN =
            createStringOption(
                    "version-column", "The column that holds the cell version.", "versionColumn");
    public static final ConfigOption<Long> VERSION =
            key("version")
                    .longType()
                    .noDefaultValue()
                    .withDescription("One version for all cells.");
    public static final ConfigOption<String> NULL_MODE =
            createStringOption(
                    "null-mode", "How NULL is written: skip, empty or delete.", "nullMode");
    public static final ConfigOption<String> NULL_STRING_LITERAL =
            createStringOption("null-string-literal", "Text that means NULL.");
    public static final ConfigOption<String> ENCODING =
            key("encoding")
                    .stringType()
                    .defaultValue("UTF-8")
                    .withDescription("The charset of strings.");
    public static final ConfigOption<String> MAP_KEY_ENCODING =
            key("map-key-encoding")
                    .stringType()
                    .defaultValue("UTF-8")
                    .withDescription(
                            "The charset of the qualifiers that a MAP's string keys become.");
    public static final ConfigOption<String> BINARY_COLUMNS =
            createStringOption(
                    "binary-columns",
                    "String columns that encode bytes with escapes such as \\x00.");

    public static final ConfigOption<DeleteScope> DELETE_SCOPE =
            key("sink.delete-scope")
                    .enumType(DeleteScope.class)
                    .defaultValue(DeleteScope.COLUMNS)
                    .withDescription(
                            "Whether a delete removes the declared columns or their families.");

    public static final ConfigOption<String> SCAN_START_KEY =
            createStringOption("scan.start-key", "The start row key, inclusive.");
    public static final ConfigOption<String> SCAN_STOP_KEY =
            createStringOption("scan.stop-key", "The stop row key, exclusive.");
    public static final ConfigOption<String> SCAN_SPLIT_KEYS =
            createStringOption(
                    "scan.split-keys", "Row keys at which a scan is divided into parallel splits.");
    public static final ConfigOption<Integer> SCAN_FETCH_SIZE =
            ScanOptions.createFetchSizeOption(1_000);

    public static final ConfigOption<Integer> MAX_ROWS = SinkOptions.createMaxRowsOption(200);
    public static final ConfigOption<MemorySize> MAX_SIZE =
            SinkOptions.createMaxSizeOption(MemorySize.ofMebiBytes(1));
    public static final ConfigOption<Duration> INTERVAL =
            SinkOptions.createIntervalOption(Duration.ofSeconds(1));
    public static final ConfigOption<Integer> CONCURRENCY = SinkOptions.createConcurrencyOption(16);

    public static final ConfigOption<Map<String, String>> PROPERTIES =
            key("properties")
                    .mapType()
                    .defaultValue(Map.of())
                    .withDescription("Properties of the OceanBase client.");
    public static final ConfigOption<Integer> RPC_TIMEOUT =
            createPropertyOption(
                    "rpc.execute.timeout",
                    15_000,
                    "rpcExecuteTimeout",
                    "The request timeout in milliseconds.");
    public static final ConfigOption<Integer> HIGH_WATERMARK =
            createPropertyOption(
                    "bolt.netty.buffer.high.watermark",
                    64 << 20,
                    "writeBufferHighMark",
                    "The unsent byte count at which the client rejects requests.");
    public static final ConfigOption<Integer> LOW_WATERMARK =
            createPropertyOption(
                    "bolt.netty.buffer.low.watermark",
                    512 << 10,
                    "writeBufferLowMark",
                    "The unsent byte count at which the client accepts requests again.");

    /** All options, including the common ones. */
    public static final List<ConfigOption<?>> ALL =
            Stream.<List<ConfigOption<?>>>of(
                            List.of(
                                    ODP_ADDRESS,
                                    ODP_MODE,
                                    CONFIG_URL,
                                    JDBC_URL,
                                    DATABASE,
                                    TABLE_NAME),
                            CommonOptions.LOGIN,
                            List.of(SYS_USERNAME, SYS_PASSWORD, SYS_PASSWORD_FILE),
                            List.of(PROPERTIES, RPC_TIMEOUT, HIGH_WATERMARK, LOW_WATERMARK),
                            List.of(ROWKEY, ROWKEY_CHECK, COLUMN_FAMILY, CELL_COLUMNS),
                            List.of(VERSION_COLUMN, VERSION, CommonOptions.TIME_ZONE),
                            List.of(NULL_MODE, NULL_STRING_LITERAL, DELETE_SCOPE),
                            List.of(ENCODING, MAP_KEY_ENCODING, BINARY_COLUMNS),
                            List.of(MAX_ROWS, MAX_SIZE, INTERVAL, CONCURRENCY),
                            SinkOptions.ALL,
                            List.of(
                                    SCAN_START_KEY,
                                    SCAN_STOP_KEY,
                                    SCAN_SPLIT_KEYS,
                                    SCAN_FETCH_SIZE),
                            ScanOptions.ALL,
                            LookupConfig.OPTIONS)
                    .flatMap(List::stream)
                    .collect(Collectors.toUnmodifiableList());

    private ObHBaseOptions() {}

    private static ConfigOption<String> createStringOption(
            String key, String description, String... dataXNames) {
        return key(key).stringType()
                .noDefaultValue()
                .withFallbackKeys(dataXNames)
                .withDescription(description);
    }

    private static ConfigOption<Integer> createPropertyOption(
            String name, int defaultValue, String dataXName, String description) {
        return key("properties." + name)
                .intType()
                .defaultValue(defaultValue)
                .withFallbackKeys(dataXName)
                .withDescription(description);
    }
}
