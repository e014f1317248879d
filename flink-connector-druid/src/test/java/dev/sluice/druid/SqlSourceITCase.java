package dev.sluice.druid;

import static dev.sluice.druid.TestDruid.API;
import static dev.sluice.druid.TestDruid.createOptions;
import static dev.sluice.druid.TestDruid.createUniqueName;
import static dev.sluice.druid.TestDruid.formatWithClause;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.testing.SqlRunner;
import dev.sluice.druid.sink.IngestionMode;
import dev.sluice.servers.PortAllocator;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.api.StatementSet;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.ResourceLockTarget;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares SQL queries on a real Druid with the same queries on the input rows. */
@Execution(ExecutionMode.CONCURRENT)
@ResourceLock(
        value = SqlSourceITCase.SEGMENTS_LOCK,
        mode = ResourceAccessMode.READ,
        target = ResourceLockTarget.CHILDREN)
class SqlSourceITCase {
    /** A read fails if its segments are replaced, so the test that compacts them runs alone. */
    static final String SEGMENTS_LOCK = "SqlSourceITCase.segments";

    static final String COLUMNS =
            """
            ts TIMESTAMP_LTZ(3), id INT, s STRING, tiny TINYINT, small SMALLINT, big BIGINT, f FLOAT, d DOUBLE, flag BOOLEAN,
            price DECIMAL(12, 2), bin BYTES, born DATE, noon TIME(0), seen TIMESTAMP(6), sent TIMESTAMP_LTZ(3)\
            """;

    /** Sixty rows over three days, with NULLs in every column but the first two. */
    private static final String ROWS =
            """
            SELECT TO_TIMESTAMP_LTZ(1711756800000 + CAST(id AS BIGINT) * 3600001, 3) AS ts, id,
              CASE MOD(n, 6) WHEN 0 THEN CAST('' AS STRING) WHEN 1 THEN 'a,"b"' || CHR(10) WHEN 2 THEN '温度😀' WHEN 3 THEN 'ｚ'
                ELSE 'v' || CAST(n AS STRING) END AS s,
              CAST(-n AS TINYINT) AS tiny, CAST(n * 500 AS SMALLINT) AS small, 9223372036854775807 - n AS big,
              CAST(n / 10.0 AS FLOAT) AS f, IF(n = 8, CAST('NaN' AS DOUBLE), n / 3e0) AS d, n > 30 AS flag,
              CAST(n * 1.01 AS DECIMAL(12, 2)) AS price, ENCODE(CAST(n AS STRING), 'UTF-16') AS bin,
              TIMESTAMPADD(DAY, n, DATE '1969-12-01') AS born, IF(n > 0, TIME '12:00:00', CAST(NULL AS TIME)) AS noon,
              TIMESTAMPADD(MINUTE, n, TIMESTAMP '2020-02-02 02:02:00.000001') AS seen,
              TO_TIMESTAMP_LTZ(CAST(n AS BIGINT), 3) AS sent
            FROM (SELECT id, IF(MOD(id, 7) = 0, CAST(NULL AS INT), id) AS n FROM ids)\
            """;

    private static final Map<IngestionMode, String> DATASOURCES =
            new EnumMap<>(IngestionMode.class);

    @BeforeAll
    static void writeInEachMode() throws Exception {
        SqlRunner sql = createSession();
        StatementSet inserts = sql.getTableEnvironment().createStatementSet();
        for (IngestionMode ingestionMode : IngestionMode.values()) {
            DATASOURCES.put(ingestionMode, createUniqueName());
            sql.run(
                    "CREATE TABLE %s_rows (%s) %s",
                    ingestionMode,
                    COLUMNS,
                    formatWithClause(createOptions(ingestionMode, DATASOURCES.get(ingestionMode))));
            inserts.addInsertSql("INSERT INTO " + ingestionMode + "_rows SELECT * FROM expected");
        }
        inserts.execute().await();
    }

    @ParameterizedTest
    @CsvSource({"INLINE, true", "STAGED, false", "SEGMENTS, true", "SEGMENTS, false"})
    void testScalarTypesRoundTrip(IngestionMode ingestionMode, String fromHistoricals)
            throws Exception {
        SqlRunner sql =
                createSessionWithTable(
                        ingestionMode,
                        COLUMNS,
                        "scan.from-historicals",
                        fromHistoricals,
                        "scan.fetch-size",
                        "7");

        assertThat(sql.collectRows("SELECT * FROM t"))
                .hasSize(60)
                .containsExactlyInAnyOrderElementsOf(sql.collectRows("SELECT * FROM expected"));
    }

    @Test
    void testNestedTypesAndExactDecimalsRoundTrip() throws Exception {
        String row =
                """
                SELECT TIMESTAMP '2024-03-06 12:00:00.5', CAST('12345678901234567890.123' AS DECIMAL(30, 3)), ARRAY[CAST(0.1 AS FLOAT), CAST(NULL AS FLOAT)],
                  ARRAY[TRUE], ARRAY[ARRAY[1], ARRAY[2, 3]], MAP[DATE '2020-01-01', x'01'], ROW(CAST(NULL AS INT), ARRAY[ROW('')])\
                """;
        SqlRunner sql =
                createSession()
                        .run(
                                """
                                CREATE TABLE t (ts TIMESTAMP(3), price DECIMAL(30, 3), f ARRAY<FLOAT>, b ARRAY<BOOLEAN>, aa ARRAY<ARRAY<INT>>,
                                  m MAP<DATE, BYTES>, r ROW<x INT, y ARRAY<ROW<z STRING>>>) %s\
                                """,
                                formatWithClause(
                                        createOptions(
                                                IngestionMode.INLINE,
                                                createUniqueName(),
                                                "decimal-as",
                                                "String")))
                        .run("INSERT INTO t " + row);

        assertThat(sql.collectRows("SELECT * FROM t")).hasToString(sql.collectRows(row).toString());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
                    true  | ts >= TO_TIMESTAMP_LTZ(1711760400001, 3) AND ts < TO_TIMESTAMP_LTZ(1711864800030, 3)
                    true  | ts = CAST(TIMESTAMP '2024-03-30 03:00:00.002' AS TIMESTAMP_LTZ(3))
                    true  | TIMESTAMP '2024-03-31 12:00:00' < ts
                    true  | s IN ('', '温度😀', 'v4') OR s IS NULL
                    true  | big > 9223372036854775800 AND big IS NOT NULL
                    true  | f <= 1.1 AND d >= 2
                    true  | id BETWEEN 10 AND 20 AND s LIKE 'v%'
                    false | s <> '' AND NOT flag
                    false | id = 1 OR s > 'v5'
                    """)
    void testPushDownPreservesResults(boolean pushed, String condition) throws Exception {
        SqlRunner sql = createSessionWithTable(IngestionMode.SEGMENTS, COLUMNS);
        List<Row> expected = sql.collectRows("SELECT s, id FROM expected WHERE %s", condition);

        assertThat(sql.collectRows("SELECT s, id FROM t WHERE %s", condition))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(expected);
        assertThat(sql.explain("SELECT s, id FROM t WHERE %s", condition).contains("filter=[]"))
                .isEqualTo(!pushed);
    }

    @Test
    void testCountLimitAndFilterAcrossDaylightSavingGap() throws Exception {
        SqlRunner sql = createSessionWithTable(IngestionMode.SEGMENTS, "ts TIMESTAMP(3), id INT");

        assertThat(sql.collectRows("SELECT COUNT(*) FROM t")).containsExactly(Row.of(60L));
        assertThat(sql.collectRows("SELECT id FROM t LIMIT 25"))
                .hasSize(25)
                .doesNotHaveDuplicates();
        assertThat(sql.explain("SELECT id FROM t LIMIT 25")).contains("limit=[25]", "project=[id]");
        assertThat(
                        sql.collectRows(
                                "SELECT id FROM t WHERE ts BETWEEN TIMESTAMP '2024-03-31 01:00:00' AND TIMESTAMP '2024-03-31 03:30:00'"))
                .containsExactlyInAnyOrder(Row.of(24), Row.of(25));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "ts BIGINT, idd INT | has no column 'idd'",
                "ts BIGINT, big INT | of column 'big' to INT",
                "ts BIGINT, s STRING NOT NULL | NOT NULL"
            })
    void testSchemaMismatchFailsTheScan(String columns, String reason) {
        assertThat(
                        SqlRunner.getRootCauseMessage(() ->
                                createSessionWithTable(IngestionMode.STAGED, columns)
                                        .collectRows("SELECT * FROM t")))
                .contains(reason);
    }

    @Test
    void testUnknownDatasourceFailsTheScan() {
        assertThat(
                        SqlRunner.getRootCauseMessage(() ->
                                createSessionWithTable(
                                                IngestionMode.STAGED,
                                                COLUMNS,
                                                "datasource",
                                                "nothing")
                                        .collectRows("SELECT * FROM t")))
                .contains("no datasource 'nothing'");
    }

    @Test
    void testCountOfMissingDatasourceFails() {
        assertThat(
                        SqlRunner.getRootCauseMessage(() ->
                                createSessionWithTable(
                                                IngestionMode.STAGED,
                                                COLUMNS,
                                                "datasource",
                                                "nothing")
                                        .collectRows("SELECT COUNT(*) FROM t")))
                .contains("no datasource 'nothing'");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/candidates",
                "segmentMetadata",
                "/metadata/datasources",
                "timeseries",
                "compactedList"
            })
    void testForbiddenRequestFailsTheScan(String forbiddenRequest) throws Exception {
        try (DruidProxy proxy =
                new DruidProxy().addRule(forbiddenRequest, _ -> new DruidProxy.Reply(403, ""))) {
            SqlRunner sql =
                    createSessionWithTable(
                            IngestionMode.STAGED,
                            "id INT, ts BIGINT",
                            "url",
                            proxy.getAddress(),
                            "scan.from-historicals",
                            "false");

            assertThat(SqlRunner.getRootCauseMessage(() -> sql.collectRows("SELECT id FROM t")))
                    .contains("403", "lacks a permission");
        }
    }

    @Test
    void testCatalogListsDatasourcesAndColumns() throws Exception {
        String name = DATASOURCES.get(IngestionMode.SEGMENTS);
        SqlRunner sql =
                createSession()
                        .run(
                                "CREATE CATALOG d WITH ('type'='druid', 'url'='%s', 'token'='hunter2')",
                                TestDruid.URL)
                        .run("USE CATALOG d");

        assertThat(sql.getTableEnvironment().listTables()).contains(name);
        assertThat(sql.getTableEnvironment().from(name).getResolvedSchema().toString())
                .contains(
                        "`__time` TIMESTAMP_LTZ(3)",
                        "`id` BIGINT",
                        "`s` STRING",
                        "`f` FLOAT",
                        "`d` DOUBLE");
        assertThat(sql.collectRows("SELECT SUM(id), MIN(__time) FROM %s", name))
                .containsExactly(Row.of(1770L, Instant.ofEpochMilli(1711756800000L)));
        assertThat(sql.collectRows("SHOW CREATE TABLE %s", name).toString())
                .doesNotContain("hunter2");
        assertThat(
                        SqlRunner.getRootCauseMessage(() ->
                                sql.run(
                                        "CREATE CATALOG e WITH ('type'='druid', 'url'='127.0.0.1:%d')",
                                        PortAllocator.allocatePort())))
                .contains("Connection refused");
    }

    @Test
    void testBuilderAppliesTimeRangeAndNativeFilter() throws Exception {
        DruidSource<String> source =
                DruidSource.builder()
                        .url(TestDruid.URL)
                        .datasource(DATASOURCES.get(IngestionMode.INLINE))
                        .column("id", int.class)
                        .column("s", String.class)
                        .timeRange(
                                Instant.EPOCH, Instant.ofEpochMilli(1711756800000L + 10 * 3600001))
                        .filter("{\"type\": \"like\", \"dimension\": \"s\", \"pattern\": \"v%\"}")
                        .build(
                                row -> row.get("id", Integer.class) + row.get("s", String.class),
                                TypeInformation.of(String.class));

        assertThat(
                        new SqlRunner()
                                .getStreamEnvironment()
                                .fromSource(source, WatermarkStrategy.noWatermarks(), "druid")
                                .executeAndCollect(10))
                .containsExactlyInAnyOrder("4v4", "5v5");
    }

    @Test
    @ResourceLock(SEGMENTS_LOCK)
    void testTaskAndSegmentModeResultsAreEqualBeforeAndAfterCompaction() {
        QueryResultAssertions.assertEqualResults(
                API,
                DATASOURCES.get(IngestionMode.STAGED),
                DATASOURCES.get(IngestionMode.SEGMENTS));
    }

    private static SqlRunner createSessionWithTable(
            IngestionMode ingestionMode, String columns, String... extraOptions) throws Exception {
        return createSession()
                .run(
                        "CREATE TABLE t (%s) %s",
                        columns,
                        formatWithClause(
                                createOptions(
                                        IngestionMode.INLINE,
                                        DATASOURCES.get(ingestionMode),
                                        extraOptions)));
    }

    /** The time zone has a daylight-saving gap on the second day. */
    static SqlRunner createSession() throws Exception {
        return new SqlRunner(
                        "execution.runtime-mode", "batch", "table.local-time-zone", "Europe/Berlin")
                .run(
                        "CREATE TABLE ids (id INT) WITH ('connector'='datagen', 'number-of-rows'='60', 'fields.id.kind'='sequence', 'fields.id.start'='0', 'fields.id.end'='59')")
                .run("CREATE VIEW expected AS " + ROWS);
    }
}
