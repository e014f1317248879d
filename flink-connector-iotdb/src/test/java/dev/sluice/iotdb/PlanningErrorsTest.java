package dev.sluice.iotdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sluice.common.testing.SqlRunner;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Invalid tables are rejected at planning, without a server. */
class PlanningErrorsTest {
    private static final String COLUMNS = "ts TIMESTAMP(3), device STRING, v INT";

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
                    INSERT | path=root.a; pasword=hunter2                      | Unknown option 'pasword'. Did you mean 'password'?
                    INSERT | path=root.a; measurement-column=v                 | a measurement name cannot come from the data
                    INSERT | path=root.a; node-urls=root:hunter2@host:6667     | 'node-urls' holds credentials inside a URL
                    INSERT | path=root.a; node-urls=host:99999                 | Invalid option 'node-urls' = 'host:99999'. The port must be between
                    INSERT | path=root.a; password-file=/secret                | 'password' and 'password-file' exclude each other
                    INSERT | time-column=ts                                    | Option 'path' is required
                    INSERT | path=plant.a                                      | A path starts with root
                    INSERT | path=root.*.pump                                  | Wildcards are not supported
                    INSERT | path=root.a..b                                    | cannot be empty
                    INSERT | path=root.a.{nope}                                | There is no column 'nope'
                    INSERT | path=root.${schema_name}                          | ${schema_name} has no value
                    INSERT | path=root.a.{device}{v}                           | Two columns in one name
                    INSERT | path=root.a; time-column=v                        | must be TIMESTAMP, TIMESTAMP_LTZ, BIGINT or STRING, not INT
                    INSERT | path=root.a; device-column=ts                     | must be a STRING or an integer
                    INSERT | path=root.a.{device}; measurement-columns=device  | Column 'device' is used twice
                    INSERT | path=root.a; sink.durability=always               | Choose one of [flushed, acknowledged]
                    INSERT | path=root.a; batch_size=0                         | 'batch_size' = '0'. The value must be at least 1
                    INSERT | path=root.a; sink.dead-letter-path=/dead          | only with 'sink.on-error' = 'skip'
                    INSERT | path=root.a; time-zone=Mars                       | Write a zone such as
                    INSERT | path=root.a; tag-columns=device                   | only with 'model' = 'table'
                    INSERT | model=table; tag-columns=device                   | Option 'database' is required
                    INSERT | model=table; database=d; attribute-columns=v      | declare 'v' as STRING
                    SELECT | path=root.a; lower_bound=5; upper_bound=4         | The value is less than
                    SELECT | path=root.a; scan.partition.lower-bound=01/02/24  | '01/02/24' is not a time
                    SELECT | path=root.a; scan.mode=continuous                 | 'scan.continuous.lateness' is required. Polling cannot see a row
                    SELECT | sql=SELECT count(v) FROM root.a; num_partitions=2 | A query with COUNT cannot be split
                    SELECT | scan.query=DELETE FROM root.a.v                   | Write one SELECT statement
                    SELECT | scan.query=SELECT v INTO root.b(v) FROM root.a    | A scan only reads
                    SELECT | path=root.a; lookup.cache=full                    | Choose none or partial
                    """)
    void testErrorNamesOptionAndFix(String statement, String options, String message)
            throws Exception {
        SqlRunner sql = createTable(COLUMNS, options);

        Throwable error =
                catchThrowable(() ->
                        sql.explain(
                                statement.equals("SELECT")
                                        ? "SELECT * FROM t"
                                        : "INSERT INTO t VALUES (LOCALTIMESTAMP, 'd', 1)"));

        assertThat(ExceptionUtils.stringifyException(error))
                .contains(message)
                .doesNotContain("hunter2");
    }

    @Test
    void testUnsupportedColumnIsRejected() {
        assertThat(
                        SqlRunner.getRootCauseMessage(() ->
                                createTable("v DECIMAL(5, 2)", "path=root.a")
                                        .explain("INSERT INTO t VALUES (1)")))
                .contains("'v' is DECIMAL(5, 2), which IoTDB cannot store");
        assertThat(
                        SqlRunner.getRootCauseMessage(() ->
                                createTable("`time` BIGINT, v INT", "path=root.a")
                                        .explain("INSERT INTO t VALUES (1, 1)")))
                .contains("Name it in 'time-column'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", PRIMARY KEY (device) NOT ENFORCED"})
    void testUpdatesRequireDeviceAndTimeKey(String key) throws Exception {
        SqlRunner sql =
                createTable(COLUMNS + key, "path=root.a; device-column=device; time-column=ts");

        assertThat(
                        SqlRunner.getRootCauseMessage(() ->
                                sql.explain(
                                        "INSERT INTO t SELECT MAX(ts), device, SUM(v) FROM (SELECT ts, CAST(v AS STRING) AS device, v FROM t) GROUP BY device")))
                .contains("Declare PRIMARY KEY (device, ts) NOT ENFORCED");
    }

    @Test
    void testSeaTunnelOptionsAreAccepted() throws Exception {
        String options =
                "node_urls=[\"iotdb://a/\", \"b:6668\"]; storage_group= root.plant.** ; key_device=device; key_timestamp=`ts`; key_measurement_fields=[\"v\"]; "
                        + "batch_size= 10 ; max_retries=1; retry_backoff_multiplier_ms=5; zone_id=asia/shanghai; enable_rpc_compression=TRUE; "
                        + "connection_timeout_in_ms=1000; default_thrift_buffer_size=1024; max_thrift_frame_size=67108864; enable_cache_leader=false";

        assertThat(createTable(COLUMNS, options).explain("INSERT INTO t SELECT * FROM t"))
                .contains("Sink(table=[default_catalog.default_database.t]")
                .doesNotContain("hunter2");
    }

    @Test
    void testBuilderReportsSameErrorsAsSql() {
        assertThatThrownBy(() ->
                        IoTDBSink.<Long>builder()
                                .nodeUrls("host")
                                .username("u")
                                .password("p")
                                .column("v", Long.class, v -> v)
                                .path("plant")
                                .build())
                .hasMessage(
                        "Invalid option 'path' = 'plant'. A path starts with root, as in root.plant.");
    }

    private static SqlRunner createTable(String columns, String options) throws Exception {
        String address = options.contains("urls=") ? "" : "node-urls=localhost; ";
        String with =
                Arrays.stream((address + "username=u; password=hunter2; " + options).split("; "))
                        .map(option -> ", '" + option.replaceFirst("=", "' = '") + "'")
                        .collect(Collectors.joining());
        return new SqlRunner()
                .run("CREATE TABLE t (%s) WITH ('connector' = 'iotdb'%s)", columns, with);
    }
}
