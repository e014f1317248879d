package dev.sluice.iotdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.common.testing.SqlRunner;
import dev.sluice.iotdb.IoTDBOptions.Model;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A read fails if a wrong name or a missing privilege would make IoTDB return no rows. */
class ReadValidationITCase {
    private static final int TIMEOUT_SECONDS = 120;
    private static final String COLUMNS = "ts BIGINT, device STRING, v DOUBLE";
    private static final String PASSWORD = "Long-enough-pass1";
    private static final String LOOKUP_QUERY =
            "SELECT r.v FROM (SELECT d, PROCTIME() AS p FROM (VALUES ('pump'), ('fan')) AS k(d)) AS k"
                    + " JOIN t FOR SYSTEM_TIME AS OF k.p AS r ON r.device = k.d";

    private final TestServer server = TestServer.getShared();
    private final String path = TestServer.createPath();

    /** The ways to read a table. */
    enum ReadKind {
        SCAN("SELECT v FROM t", ""),
        AGGREGATE("SELECT MAX(v) FROM t", ""),
        LOOKUP(LOOKUP_QUERY, ""),
        CONTINUOUS(
                "SELECT v FROM t LIMIT 1", "; scan.mode=continuous; scan.continuous.lateness=0 s");

        private final String query;
        private final String options;

        ReadKind(String query, String options) {
            this.query = query;
            this.options = options;
        }
    }

    @BeforeEach
    void insertRow() throws IOException {
        server.execute("INSERT INTO %s.pump(time, v) VALUES (1, 1.5)", path);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "LOOKUP")
    void testDeviceListingRequiresReadSchema(ReadKind kind) throws Exception {
        String login = createUser("READ_DATA ON root.t.**");

        assertThat(getError(kind, COLUMNS, formatOptions(path) + login))
                .contains("GRANT READ_SCHEMA ON " + path + ".** TO USER");
    }

    @Test
    void testReadSchemaMustCoverAllReadableDevices() throws Exception {
        server.execute("INSERT INTO %s.hall.fan(time, v) VALUES (1, 2.5)", path);
        String login = createUser("READ_DATA ON root.t.**", "READ_SCHEMA ON " + path + ".hall.**");

        assertThat(getError(ReadKind.SCAN, COLUMNS, formatOptions(path) + login))
                .contains("GRANT READ_SCHEMA ON " + path + ".** TO USER");
    }

    @Test
    void testNamedDevicesRequireOnlyReadData() throws Exception {
        String login = createUser("READ_DATA ON root.t.**");
        SqlRunner sql = server.createTable(COLUMNS, formatOptions(path) + login);

        assertThat(sql.collectRows("SELECT v FROM t WHERE device = 'pump'"))
                .containsExactly(Row.of(1.5));
        assertThat(sql.collectRows(LOOKUP_QUERY)).containsExactly(Row.of(1.5));
        assertThat(
                        server.createTable("v DOUBLE", "path=" + path + ".pump" + login)
                                .collectRows("SELECT * FROM t"))
                .containsExactly(Row.of(1.5));
        assertThat(
                        server.createTable(
                                        "v DOUBLE",
                                        "scan.query=SELECT v FROM " + path + ".*" + login)
                                .collectRows("SELECT * FROM t"))
                .containsExactly(Row.of(1.5));
    }

    @Test
    void testGrantOnOneDeviceOrSeriesReturnsItsRows() throws Exception {
        server.execute("INSERT INTO %s.fan(time, v) VALUES (1, 2.5)", path);

        for (String scope : new String[] {".pump.**", ".pump.v"}) {
            String login = createUser("READ ON " + path + scope);
            assertThat(
                            server.createTable(COLUMNS, formatOptions(path) + login)
                                    .collectRows("SELECT v FROM t"))
                    .as(scope)
                    .containsExactly(Row.of(1.5));
        }
    }

    @Test
    void testWritePrivilegesOfARoleAllowReading() throws Exception {
        String role = "role_" + TestServer.createName();
        String login = createUser();
        server.execute("CREATE ROLE %s", role);
        server.execute("GRANT WRITE ON %s.** TO ROLE %s", path, role);
        server.execute("GRANT ROLE %s TO %s", role, server.parseOptions(login).get("username"));

        assertThat(
                        server.createTable(COLUMNS, formatOptions(path) + login)
                                .collectRows("SELECT v FROM t"))
                .containsExactly(Row.of(1.5));
    }

    @ParameterizedTest
    @EnumSource
    void testForbiddenPathNamesReadData(ReadKind kind) throws Exception {
        String login = createUser("READ_SCHEMA ON root.t.**", "READ ON root.other.**");

        assertThat(getError(kind, COLUMNS, formatOptions(path) + login))
                .contains("READ_DATA", path + ".**");
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "CONTINUOUS")
    void testMissingDatabaseFails(ReadKind kind) {
        assertThat(getError(kind, COLUMNS, formatOptions("root.misspelt.hall")))
                .contains("No database", "root.misspelt.hall", "'path'");
    }

    @ParameterizedTest
    @EnumSource
    void testNoDeclaredMeasurementFails(ReadKind kind) throws Exception {
        String otherPath = TestServer.createPath();
        server.execute("INSERT INTO %s.pump(time, speed) VALUES (1, 1)", otherPath);

        assertThat(getError(kind, COLUMNS, formatOptions(otherPath)))
                .contains("[v]", otherPath + ".pump.speed");
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "LOOKUP")
    void testPrefixWithoutDeviceColumnFails(ReadKind kind) {
        assertThat(getError(kind, "ts BIGINT, v DOUBLE", "path=" + path + "; time-column=ts"))
                .contains(path + ".pump", "'device-column'");
    }

    @Test
    void testEmptyPathInExistingDatabaseHasNoRows() throws Exception {
        String emptyPath = TestServer.createPath();
        String login = createUser("READ ON " + emptyPath + ".**");

        assertThat(
                        server.createTable(COLUMNS, formatOptions(emptyPath))
                                .collectRows("SELECT * FROM t"))
                .isEmpty();
        assertThat(
                        server.createTable(COLUMNS, formatOptions(emptyPath) + login)
                                .collectRows("SELECT * FROM t"))
                .isEmpty();
        assertThat(
                        server.createTable("v DOUBLE", "scan.query=SELECT v FROM " + emptyPath)
                                .collectRows("SELECT * FROM t"))
                .isEmpty();
        assertThat(
                        server.createTable(
                                        "v DOUBLE",
                                        "scan.query=SELECT v FROM " + path + ".* WHERE time > 5")
                                .collectRows("SELECT * FROM t"))
                .isEmpty();
    }

    @Test
    void testContinuousReadWaitsForItsDatabase() throws Exception {
        String database = "root." + TestServer.createName();
        SqlRunner sql =
                server.createTable(
                        new SqlRunner(),
                        "t",
                        COLUMNS,
                        formatOptions(database) + ReadKind.CONTINUOUS.options);

        try (var rows = sql.getTableEnvironment().executeSql(ReadKind.CONTINUOUS.query).collect()) {
            CompletableFuture<Row> firstRow =
                    CompletableFuture.supplyAsync(rows::next, Thread::startVirtualThread);
            assertThatThrownBy(() -> firstRow.get(2, TimeUnit.SECONDS))
                    .isInstanceOf(TimeoutException.class);
            server.execute("INSERT INTO %s.pump(time, v) VALUES (1, 1.5)", database);

            assertThat(firstRow.get(TIMEOUT_SECONDS, TimeUnit.SECONDS)).isEqualTo(Row.of(1.5));
        }
        server.execute("DELETE DATABASE %s", database);
    }

    @Test
    void testAliasCountsAsAStoredMeasurement() throws Exception {
        server.execute("ALTER TIMESERIES %s.pump.v UPSERT ALIAS=speed", path);

        assertThat(
                        server.createTable(
                                        "ts BIGINT, device STRING, speed DOUBLE",
                                        formatOptions(path))
                                .collectRows("SELECT speed FROM t"))
                .containsExactly(Row.of(1.5));
    }

    @Test
    void testQueryOverMissingOrForbiddenSeriesFails() throws Exception {
        String login = createUser("READ ON root.other.**");
        String query = "scan.query=SELECT v FROM ";

        assertThat(getError(ReadKind.SCAN, "v DOUBLE", query + "root.misspelt.** ALIGN BY DEVICE"))
                .contains("No database", "root.misspelt", "'scan.query'");
        assertThat(getError(ReadKind.SCAN, "v DOUBLE", query + path + ".pump LIMIT 5" + login))
                .contains("READ_DATA", path + ".pump");
        assertThat(getError(ReadKind.SCAN, "v DOUBLE", query + path))
                .contains("selects no series", path + ".pump.v");
        assertThat(
                        getError(
                                ReadKind.SCAN,
                                "v DOUBLE",
                                "scan.query=SELECT speed AS v FROM "
                                        + path
                                        + ".** ALIGN BY DEVICE"))
                .contains("selects no series", path + ".pump.v");
    }

    @ParameterizedTest
    @EnumSource
    void testTimestampColumnWithoutTimeColumnOptionFails(ReadKind kind) {
        assertThat(
                        getError(
                                kind,
                                "ts TIMESTAMP(3), device STRING, v DOUBLE",
                                "path=" + path + "; device-column=device"))
                .contains("'time-column' = 'ts'", "PROCTIME()");
    }

    @Test
    void testTimestampColumnWithoutTimeColumnOptionFailsInTableModel() throws Exception {
        String options = TestServer.createTableOptions(Model.TABLE);
        server.createTable(COLUMNS, options).run("INSERT INTO t VALUES (1, 'pump', 1.5)");

        assertThat(
                        getError(
                                ReadKind.SCAN,
                                "ts TIMESTAMP(3), device STRING, v DOUBLE",
                                options.replace("; time-column=ts", "")))
                .contains("'time-column' = 'ts'", "PROCTIME()");
    }

    @ParameterizedTest
    @EnumSource
    void testStoredTimestampMeasurementNeedsNoTimeColumnOption(Model model) throws Exception {
        SqlRunner sql =
                server.createTable(
                        "seen TIMESTAMP(3), device STRING",
                        TestServer.createTableOptions(model).replace("; time-column=ts", ""));
        sql.run("INSERT INTO t VALUES (TIMESTAMP '2024-01-01 00:00:00', 'pump')");

        assertThat(sql.collectRows("SELECT YEAR(seen) FROM t")).containsExactly(Row.of(2024L));
    }

    @Test
    void testLookupInMissingTableModelDatabaseFails() {
        assertThat(
                        getError(
                                ReadKind.LOOKUP,
                                COLUMNS,
                                "model=table; database=misspelt; table-name=t_{device}; time-column=ts"))
                .contains("misspelt");
    }

    @ParameterizedTest
    @EnumSource
    void testForbiddenTableFails(ReadKind kind) throws Exception {
        String options = TestServer.createTableOptions(Model.TABLE);
        server.createTable(COLUMNS, options).run("INSERT INTO t VALUES (1, 'pump', 1.5)");

        assertThat(getError(kind, COLUMNS, options + createUser())).contains("803");
    }

    private static String formatOptions(String path) {
        return "path=" + path + "; device-column=device; time-column=ts";
    }

    /** Returns the login options of a new user with these grants. */
    private String createUser(String... grants) throws IOException {
        String user = "reader_" + TestServer.createName();
        server.execute("CREATE USER %s '%s'", user, PASSWORD);
        for (String grant : grants) {
            server.execute("GRANT %s TO USER %s", grant, user);
        }
        return "; username=" + user + "; password=" + PASSWORD;
    }

    private String getError(ReadKind kind, String columns, String options) {
        return SqlRunner.getRootCauseMessage(() -> read(kind, columns, options));
    }

    private void read(ReadKind kind, String columns, String options) throws Exception {
        SqlRunner sql = kind == ReadKind.CONTINUOUS ? new SqlRunner() : SqlRunner.createBatch();
        server.createTable(sql, "t", columns, options + kind.options);
        try (var rows = sql.getTableEnvironment().executeSql(kind.query).collect()) {
            // The iterator ignores interrupts, and a continuous read without rows never ends.
            CompletableFuture.supplyAsync(rows::hasNext, Thread::startVirtualThread)
                    .get(TIMEOUT_SECONDS, TimeUnit.SECONDS);
        }
    }
}
