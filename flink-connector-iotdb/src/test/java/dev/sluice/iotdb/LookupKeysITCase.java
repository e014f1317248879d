package dev.sluice.iotdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.testing.SqlRunner;
import dev.sluice.iotdb.IoTDBOptions.Model;
import java.time.LocalDateTime;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Lookup joins whose keys are constants, or have another type than the table's columns. */
class LookupKeysITCase {
    private static final String COLUMNS = "ts BIGINT, device STRING, v INT";
    private static final String TIMESTAMP_COLUMNS = "ts TIMESTAMP(3), device STRING, v INT";
    private static final String JOIN = " FROM p JOIN t FOR SYSTEM_TIME AS OF p.arrived AS r ON ";

    private final TestServer server = TestServer.getShared();

    @ParameterizedTest
    @CsvSource({"TREE, streaming", "TABLE, streaming", "TREE, batch"})
    void testConstantTimeSelectsThatRow(Model model, String mode) throws Exception {
        SqlRunner sql = createTables(mode, COLUMNS, TestServer.createTableOptions(model));
        sql.run("INSERT INTO t VALUES (1000, 'pump', 1), (2000, 'pump', 2), (1000, 'fan', 3)");
        String query = "SELECT r.v" + JOIN;

        assertThat(sql.collectRows(query + "r.device = p.device AND r.ts = 1000"))
                .containsExactlyInAnyOrder(Row.of(1), Row.of(3));
        assertThat(sql.collectRows(query + "r.device = p.device AND r.ts = p.t WHERE p.t = 1000"))
                .containsExactly(Row.of(1));
        assertThat(sql.collectRows(query + "r.device = p.device AND r.ts = 1500")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"TREE, streaming", "TABLE, streaming", "TABLE, batch"})
    void testConstantDeviceIsALookupKey(Model model, String mode) throws Exception {
        SqlRunner sql = createTables(mode, COLUMNS, TestServer.createTableOptions(model));
        sql.run("INSERT INTO t VALUES (1000, 'pump', 1), (2000, 'pump', 2), (1000, 'fan', 3)");
        String query = "SELECT r.ts, r.v" + JOIN;

        assertThat(sql.collectRows(query + "r.device = 'pump'"))
                .containsExactly(Row.of(2000L, 2), Row.of(2000L, 2));
        assertThat(sql.collectRows(query + "r.device = p.device WHERE p.device = 'pump'"))
                .containsExactly(Row.of(2000L, 2));
        assertThat(sql.collectRows(query + "r.device = 'pump' AND r.ts = 1000"))
                .containsExactly(Row.of(1000L, 1), Row.of(1000L, 1));
    }

    @Test
    void testConstantTimeIsALookupKeyOfASingleDevice() throws Exception {
        SqlRunner sql =
                createTables(
                        "streaming",
                        "ts BIGINT, v INT",
                        "path=" + TestServer.createPath() + "; time-column=ts");
        sql.run("INSERT INTO t VALUES (1000, 1), (2000, 2)");

        assertThat(sql.collectRows("SELECT r.v" + JOIN + "r.ts = 1000"))
                .containsExactly(Row.of(1), Row.of(1));
    }

    @Test
    void testConstantKeysOptionOverridesTheDefault() throws Exception {
        SqlRunner sql =
                createTables("streaming", COLUMNS, TestServer.createTableOptions(Model.TREE));
        sql.run("INSERT INTO t VALUES (1000, 'pump', 1)");
        String continuousTable =
                "JOIN t /*+ OPTIONS('scan.mode' = 'continuous', 'scan.continuous.lateness' = '0 s', 'lookup.constant-keys' = 'true') */";
        String scan =
                "SELECT v FROM t /*+ OPTIONS('lookup.constant-keys' = '%s') */ WHERE device = 'pump'";

        assertThat(
                        sql.collectRows(
                                "SELECT r.v"
                                        + JOIN.replace("JOIN t", continuousTable)
                                        + "r.device = 'pump'"))
                .containsExactly(Row.of(1), Row.of(1));
        // Without the operator, the topology is that of a savepoint from release 0.1.0.
        assertThat(sql.explain(scan, true)).contains("Calc(");
        assertThat(sql.explain(scan, false)).doesNotContain("Calc(");
    }

    @Test
    void testIntegerConstantsAreLookupKeys() throws Exception {
        SqlRunner sql =
                createTables(
                        "streaming",
                        "ts BIGINT, site SMALLINT, id BIGINT, v INT",
                        "path=" + TestServer.createPath() + ".{site}.{id}; time-column=ts");
        sql.run(
                "INSERT INTO t VALUES (1, CAST(4 AS SMALLINT), 7, 1), (2, CAST(4 AS SMALLINT), 8, 2)");

        assertThat(sql.collectRows("SELECT r.v" + JOIN + "r.site = 4 AND r.id = 7"))
                .containsExactly(Row.of(1), Row.of(1));
    }

    @ParameterizedTest
    @EnumSource(Model.class)
    void testTimeProbeOfAnotherTypeIsRejectedAtPlanning(Model model) throws Exception {
        SqlRunner sql =
                createTables("streaming", TIMESTAMP_COLUMNS, TestServer.createTableOptions(model));
        String query = "SELECT r.v" + JOIN + "r.device = p.device AND r.ts = p.micros";

        assertThat(SqlRunner.getRootCauseMessage(() -> sql.explain(query)))
                .contains("column 'ts'", "CAST(... AS TIMESTAMP(3))", "'lookup.use-latest-row'");
    }

    @Test
    void testTimestampColumnSupportsExactAndLatestLookups() throws Exception {
        SqlRunner sql =
                createTables(
                        "streaming", TIMESTAMP_COLUMNS, TestServer.createTableOptions(Model.TREE));
        sql.run(
                "INSERT INTO t VALUES (TIMESTAMP '1970-01-01 00:00:01', 'pump', 1), (TIMESTAMP '1970-01-01 00:00:02', 'pump', 2)");
        String byDevice = JOIN + "r.device = p.device";

        assertThat(
                        sql.collectRows(
                                "SELECT r.v"
                                        + byDevice
                                        + " AND r.ts = CAST(p.micros AS TIMESTAMP(3))"))
                .containsExactly(Row.of(1));
        assertThat(
                        sql.collectRows(
                                "SELECT r.v"
                                        + byDevice
                                        + " AND r.ts = TIMESTAMP '1970-01-01 00:00:01'"))
                .containsExactly(Row.of(1));
        assertThat(sql.collectRows("SELECT r.v" + byDevice)).containsExactly(Row.of(2));
        assertThat(
                        sql.collectRows(
                                "SELECT r.ts"
                                        + byDevice.replace(
                                                "JOIN t",
                                                "JOIN t /*+ OPTIONS('lookup.use-latest-row' = 'true') */")))
                .containsExactly(Row.of(LocalDateTime.of(1970, 1, 1, 0, 0, 2)));
    }

    /** Plans of the first release have no such option, and their latest-row lookups must load. */
    @Test
    void testCompiledPlanWithoutLatestRowOptionLoads() throws Exception {
        String source = TestServer.createTableOptions(Model.TREE);
        SqlRunner sql =
                createTables(
                        "streaming", TIMESTAMP_COLUMNS, source + "; lookup.use-latest-row=true");
        server.createTable(
                sql, "output", TIMESTAMP_COLUMNS, TestServer.createTableOptions(Model.TREE));
        sql.run(
                "INSERT INTO t VALUES (TIMESTAMP '1970-01-01 00:00:01', 'pump', 1), (TIMESTAMP '1970-01-01 00:00:02', 'pump', 2)");
        String plan =
                sql.getTableEnvironment()
                        .compilePlanSql(
                                "INSERT INTO output SELECT r.*" + JOIN + "r.device = p.device")
                        .asJsonString();
        String planWithoutOption =
                plan.replaceAll(
                        "\"lookup.use-latest-row\"\\s*:\\s*\"true\"",
                        "\"lookup.async\" : \"true\"");
        assertThat(planWithoutOption).isNotEqualTo(plan);

        new SqlRunner()
                .getTableEnvironment()
                .loadPlan(PlanReference.fromJsonString(planWithoutOption))
                .execute()
                .await();

        assertThat(sql.collectRows("SELECT v FROM output")).containsExactly(Row.of(2));
    }

    /**
     * The plan holds the constant time only as a pushed filter, as those of the first release do.
     */
    @Test
    void testCompiledPlanWithConstantTimeSelectsThatRow() throws Exception {
        SqlRunner sql =
                createTables("streaming", COLUMNS, TestServer.createTableOptions(Model.TREE));
        server.createTable(sql, "results", COLUMNS, TestServer.createTableOptions(Model.TREE));
        sql.run("INSERT INTO t VALUES (1000, 'pump', 1), (2000, 'pump', 2)");
        String plan =
                sql.getTableEnvironment()
                        .compilePlanSql(
                                "INSERT INTO results SELECT r.*"
                                        + JOIN
                                        + "r.device = p.device AND r.ts = 1000")
                        .asJsonString();
        assertThat(plan).contains("FilterPushDown");

        new SqlRunner()
                .getTableEnvironment()
                .loadPlan(PlanReference.fromJsonString(plan))
                .execute()
                .await();

        assertThat(sql.collectRows("SELECT * FROM results"))
                .containsExactly(Row.of(1000L, "pump", 1));
    }

    private SqlRunner createTables(String mode, String columns, String options) throws Exception {
        return server.createTable(
                        new SqlRunner("execution.runtime-mode", mode), "t", columns, options)
                .run(
                        """
                        CREATE VIEW p AS SELECT CAST(device AS STRING) AS device, CAST(t AS BIGINT) AS t,
                          CAST(micros AS TIMESTAMP(6)) AS micros, PROCTIME() AS arrived
                        FROM (VALUES ('pump', 1000, '1970-01-01 00:00:01'), ('fan', 2000, '1970-01-01 00:00:02')) AS v(device, t, micros)
                        """);
    }
}
