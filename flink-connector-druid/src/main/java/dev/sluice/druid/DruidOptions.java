package dev.sluice.druid;

import static org.apache.flink.configuration.ConfigOptions.key;

import dev.sluice.common.config.CommonOptions;
import dev.sluice.common.config.ScanOptions;
import dev.sluice.common.config.SinkOptions;
import dev.sluice.druid.schema.DecimalMode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.connector.base.DeliveryGuarantee;

/** The options of the Druid connector. */
@PublicEvolving
public final class DruidOptions {
    public static final ConfigOption<String> URL =
            key("url")
                    .stringType()
                    .noDefaultValue()
                    .withFallbackKeys("coordinatorUrl")
                    .withDescription("The address of Druid's Router, such as localhost:8888.");
    public static final ConfigOption<String> COORDINATOR_URL =
            key("coordinator-url")
                    .stringType()
                    .noDefaultValue()
                    .withDescription("The Coordinators, if 'url' does not reach them.");
    public static final ConfigOption<String> BROKER_URL =
            key("broker-url")
                    .stringType()
                    .noDefaultValue()
                    .withDescription("The Brokers, if 'url' does not reach them.");
    public static final ConfigOption<String> TOKEN =
            key("token")
                    .stringType()
                    .noDefaultValue()
                    .withDescription("A bearer token, instead of 'username' and 'password'.");
    public static final ConfigOption<String> TOKEN_FILE = CommonOptions.createFileOption(TOKEN);

    public static final ConfigOption<String> DATASOURCE =
            key("datasource")
                    .stringType()
                    .noDefaultValue()
                    .withDescription("The name of the datasource.");
    public static final ConfigOption<String> TIME_COLUMN =
            key("time-column")
                    .stringType()
                    .noDefaultValue()
                    .withDescription("The column that maps to __time.");
    public static final ConfigOption<String> SEGMENT_GRANULARITY =
            key("segment-granularity")
                    .stringType()
                    .defaultValue("day")
                    .withDescription("The time interval of a segment.");
    public static final ConfigOption<String> QUERY_GRANULARITY =
            key("query-granularity")
                    .stringType()
                    .defaultValue("none")
                    .withDescription("The granularity to which timestamps are truncated.");
    public static final ConfigOption<String> ROLLUP_METRICS =
            key("rollup.metrics")
                    .stringType()
                    .noDefaultValue()
                    .withDescription("Enables rollup, as in 'edits=count, added=sum(added)'.");
    public static final ConfigOption<DecimalMode> DECIMAL_AS =
            key("decimal-as")
                    .enumType(DecimalMode.class)
                    .defaultValue(DecimalMode.DOUBLE)
                    .withDescription("How DECIMAL values are stored.");

    public static final ConfigOption<DeliveryGuarantee> DELIVERY_GUARANTEE =
            key("sink.delivery-guarantee")
                    .enumType(DeliveryGuarantee.class)
                    .defaultValue(DeliveryGuarantee.EXACTLY_ONCE)
                    .withDescription("Whether rows are committed per checkpoint or per flush.");
    public static final ConfigOption<String> STAGING_PATH =
            key("sink.staging-path")
                    .stringType()
                    .noDefaultValue()
                    .withDescription("A directory that Flink writes and Druid reads.");
    public static final ConfigOption<String> DEEP_STORAGE_PATH =
            key("sink.deep-storage-path")
                    .stringType()
                    .noDefaultValue()
                    .withDescription("Druid's deep storage. If set, Flink builds the segments.");
    public static final ConfigOption<MemorySize> MAX_PENDING_SIZE =
            key("sink.inline.max-pending-size")
                    .memoryType()
                    .noDefaultValue()
                    .withDescription("The maximum size of uncommitted JSON in memory.");
    public static final ConfigOption<Boolean> WAIT_UNTIL_QUERYABLE =
            key("sink.wait-until-queryable")
                    .booleanType()
                    .noDefaultValue()
                    .withDescription("Whether a commit blocks until its rows are queryable.");
    public static final ConfigOption<Duration> QUERYABLE_TIMEOUT =
            key("sink.wait-until-queryable.timeout")
                    .durationType()
                    .defaultValue(Duration.ofMinutes(8))
                    .withDescription("The timeout for loading a commit's segments.");
    public static final ConfigOption<Map<String, String>> TASK_CONTEXT =
            key("sink.task-context")
                    .mapType()
                    .defaultValue(Map.of())
                    .withDescription("Entries for the context of each task.");
    public static final ConfigOption<String> SKIP_COMMITS =
            key("sink.skip-commits")
                    .stringType()
                    .noDefaultValue()
                    .withDescription("The ids of restored commits to discard.");
    public static final ConfigOption<Duration> ORPHAN_RETENTION =
            key("sink.orphan-retention")
                    .durationType()
                    .defaultValue(Duration.ofDays(7))
                    .withDescription("The age at which an uncommitted file is deleted.");
    public static final ConfigOption<Boolean> USE_PROCESSING_TIME =
            key("sink.use-processing-time")
                    .booleanType()
                    .defaultValue(false)
                    .withDescription("Stores processing time as __time despite a WATERMARK.");
    public static final ConfigOption<Boolean> ALLOW_TYPE_CHANGE =
            key("sink.allow-type-change")
                    .booleanType()
                    .defaultValue(false)
                    .withDescription("Allows a write to change the type of an existing column.");

    /**
     * The default exceeds Druid's task assignment timeout of 5 min. Druid cannot dequeue a PENDING
     * task: one that is shut down still takes a slot later, and so delays its own retry.
     */
    public static final ConfigOption<Duration> TASK_START_TIMEOUT =
            key("sink.task-start-timeout")
                    .durationType()
                    .defaultValue(Duration.ofMinutes(10))
                    .withDescription("The timeout for a task to start. It doubles per retry.");

    public static final ConfigOption<Integer> MAX_ROWS = SinkOptions.createMaxRowsOption(5_000_000);
    public static final ConfigOption<MemorySize> MAX_SIZE =
            SinkOptions.createMaxSizeOption(MemorySize.ofMebiBytes(16));
    public static final ConfigOption<Duration> FLUSH_INTERVAL =
            SinkOptions.createIntervalOption(Duration.ofSeconds(30));
    public static final ConfigOption<Integer> CONCURRENCY = SinkOptions.createConcurrencyOption(2);

    /** No task has to carry segments, and larger ones are faster to query. */
    static final ConfigOption<MemorySize> MAX_SIZE_FOR_SEGMENTS =
            SinkOptions.createMaxSizeOption(MemorySize.ofMebiBytes(64));

    public static final ConfigOption<Integer> FETCH_SIZE = ScanOptions.createFetchSizeOption(4_096);
    public static final ConfigOption<Boolean> FROM_HISTORICALS =
            key("scan.from-historicals")
                    .booleanType()
                    .defaultValue(true)
                    .withDescription("Reads directly from reachable Historicals.");

    /** A table can be both read and written, so the source and the sink accept every option. */
    @Internal
    public static final List<ConfigOption<?>> ALL =
            Stream.of(
                            List.<ConfigOption<?>>of(
                                    URL,
                                    COORDINATOR_URL,
                                    BROKER_URL,
                                    TOKEN,
                                    TOKEN_FILE,
                                    DATASOURCE,
                                    TIME_COLUMN,
                                    SEGMENT_GRANULARITY,
                                    QUERY_GRANULARITY,
                                    ROLLUP_METRICS,
                                    DECIMAL_AS,
                                    DELIVERY_GUARANTEE,
                                    STAGING_PATH,
                                    DEEP_STORAGE_PATH,
                                    MAX_PENDING_SIZE,
                                    WAIT_UNTIL_QUERYABLE,
                                    QUERYABLE_TIMEOUT,
                                    TASK_CONTEXT,
                                    SKIP_COMMITS,
                                    ORPHAN_RETENTION,
                                    USE_PROCESSING_TIME,
                                    ALLOW_TYPE_CHANGE,
                                    TASK_START_TIMEOUT,
                                    MAX_ROWS,
                                    MAX_SIZE,
                                    FLUSH_INTERVAL,
                                    CONCURRENCY,
                                    FETCH_SIZE,
                                    FROM_HISTORICALS,
                                    CommonOptions.TIME_ZONE),
                            CommonOptions.LOGIN,
                            CommonOptions.TLS,
                            SinkOptions.ALL,
                            ScanOptions.ALL)
                    .flatMap(List::stream)
                    .collect(Collectors.toUnmodifiableList());

    private DruidOptions() {}
}
