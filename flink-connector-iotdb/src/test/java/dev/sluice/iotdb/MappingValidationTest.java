package dev.sluice.iotdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.common.testing.SqlRunner;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.table.api.StatementSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Declarations that would overwrite rows or lose their time are rejected at planning. */
class MappingValidationTest {
    private static final String COLUMNS = "ts TIMESTAMP(3), device STRING, metric STRING, v DOUBLE";
    private static final String INSERT =
            "INSERT INTO t VALUES (LOCALTIMESTAMP, 'pump', 'speed', 1.5)";
    private static final String TREE = "path=root.a; device-column=device";

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
                    device, metric, ts | path=root.a; device-column=device                   | [metric] | {metric}
                    device, ts         | path=root.a                                         | [device] | {device}
                    device, metric, ts | model=table; database=d; tag-columns=device         | [metric] | 'tag-columns'
                    device, v, ts      | model=table; database=d                             | [v]      | 'tag-columns'
                    device, ts         | model=table; database=d; attribute-columns=device   | [device] | 'tag-columns'
                    device, ts         | model=table; database=d; measurement-columns=device | [device] | 'tag-columns'
                    """)
    void testPrimaryKeyOutsideDeviceAndTimeIsRejected(
            String key, String options, String columns, String fix) throws Exception {
        SqlRunner sql =
                createTable(
                        COLUMNS + ", PRIMARY KEY (" + key + ") NOT ENFORCED",
                        options + "; time-column=ts");

        assertThat(SqlRunner.getRootCauseMessage(() -> sql.explain(INSERT)))
                .contains("overwrite", columns, fix);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    device, metric, ts | path=root.a.{metric}; device-column=device; time-column=ts
                    device             | path=root.a; device-column=device; time-column=ts
                    device, metric     | path=root.a; device-column=device
                    device, metric, ts | model=table; database=d; table-name=t_{metric}; time-column=ts
                    """)
    void testPrimaryKeyThatCannotOverwriteRowsIsAccepted(String key, String options)
            throws Exception {
        SqlRunner sql = createTable(COLUMNS + ", PRIMARY KEY (" + key + ") NOT ENFORCED", options);

        assertThat(sql.explain(INSERT)).contains("Sink(");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ", WATERMARK FOR ts AS ts",
                ", shifted AS ts + INTERVAL '1' HOUR, WATERMARK FOR shifted AS shifted"
            })
    void testSinkWithWatermarkRequiresAnExplicitTime(String watermark) throws Exception {
        SqlRunner ambiguous = createTable(COLUMNS + watermark, TREE);

        assertThat(SqlRunner.getRootCauseMessage(() -> ambiguous.explain(INSERT)))
                .contains("WATERMARK", "'time-column'", "'sink.use-processing-time' = 'true'");
        assertThat(
                        createTable(COLUMNS + watermark, TREE + "; sink.use-processing-time=true")
                                .explain(INSERT))
                .contains("Sink(");
        assertThat(createTable(COLUMNS + watermark, TREE + "; time-column=ts").explain(INSERT))
                .contains("Sink(");
    }

    @Test
    void testNamedQueryCannotOverrideRetries() {
        IoTDBSourceBuilder builder =
                IoTDBSource.builder()
                        .nodeUrls("localhost")
                        .username("u")
                        .password("p")
                        .addQuery(
                                "speeds",
                                query ->
                                        query.query("SELECT v FROM root.a")
                                                .column("v", Double.class)
                                                .option("scan.max-retries", "1"));

        assertThatThrownBy(() -> builder.buildQueries((query, row) -> query, Types.STRING))
                .hasMessageContainingAll("'speeds'", "'scan.max-retries'");
    }

    @Test
    void testProcessingTimeExcludesTimeColumn() throws Exception {
        SqlRunner sql =
                createTable(COLUMNS, TREE + "; time-column=ts; sink.use-processing-time=true");

        assertThat(SqlRunner.getRootCauseMessage(() -> sql.explain(INSERT)))
                .contains("exclude each other");
    }

    @Test
    void testReadOfUnmappedTimestampColumnIsRejected() throws Exception {
        SqlRunner sql = createTable(COLUMNS, TREE + "; measurement-columns=v");

        assertThat(SqlRunner.getRootCauseMessage(() -> sql.explain("SELECT * FROM t")))
                .contains("'time-column' = 'ts'", "PROCTIME()");
    }

    /** Flink's scan reuse drops the rowtime attribute when it merges two projections. */
    @Test
    void testStatementSetOverSourceWatermarkPlansWithoutSourceReuse() throws Exception {
        assertThat(SqlRunner.getRootCauseMessage(() -> createStatementSet(true).explain()))
                .as("the Flink error that the manual quotes")
                .contains("Output row type of merged program");
        assertThat(createStatementSet(false).explain())
                .contains("WindowAggregate", "project=[ts, metric]");
    }

    @Test
    void testAggregatesOfOneDeviceArePushedInBatchMode() throws Exception {
        SqlRunner sql =
                SqlRunner.createBatch()
                        .run(
                                "CREATE TABLE t (%s) WITH (%s)",
                                COLUMNS, formatOptions(TREE + "; time-column=ts"));

        assertThat(sql.explain("SELECT MAX(v) FROM t WHERE device = 'pump'"))
                .contains("aggregates=[grouping");
    }

    private static StatementSet createStatementSet(boolean reuseSource) throws Exception {
        SqlRunner sql =
                createTable(
                        COLUMNS + ", WATERMARK FOR ts AS SOURCE_WATERMARK()",
                        TREE
                                + "; time-column=ts; scan.mode=continuous; scan.continuous.lateness=1 s");
        sql.getTableEnvironment()
                .getConfig()
                .set("table.optimizer.reuse-source-enabled", String.valueOf(reuseSource));
        sql.run(
                "CREATE TABLE numbers (ts TIMESTAMP(3), v DOUBLE) WITH ('connector' = 'blackhole')");
        sql.run(
                "CREATE TABLE names (ts TIMESTAMP(3), metric STRING) WITH ('connector' = 'blackhole')");
        return sql.getTableEnvironment()
                .createStatementSet()
                .addInsertSql(
                        "INSERT INTO numbers SELECT window_end, MAX(v) FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end")
                .addInsertSql("INSERT INTO names SELECT ts, metric FROM t");
    }

    private static SqlRunner createTable(String columns, String options) throws Exception {
        return new SqlRunner()
                .run("CREATE TABLE t (%s) WITH (%s)", columns, formatOptions(options));
    }

    private static String formatOptions(String options) {
        return Arrays.stream(
                        ("connector=iotdb; node-urls=localhost; username=u; password=p; " + options)
                                .split("; "))
                .map(option -> "'" + option.replaceFirst("=", "' = '") + "'")
                .collect(Collectors.joining(", "));
    }
}
