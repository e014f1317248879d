package dev.sluice.iotdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sluice.common.testing.SqlRunner;
import dev.sluice.servers.FaultProxy;
import dev.sluice.servers.PortAllocator;
import dev.sluice.servers.iotdb.LocalIoTDB;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.types.Row;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConnectionITCase {
    private static final String COLUMNS = "ts BIGINT, device STRING, v INT";
    private static final String INSERT = "INSERT INTO t VALUES (1, 'd', 1)";

    private final TestServer server = TestServer.getShared();
    private final String table = TestServer.createTableOptions(IoTDBOptions.Model.TREE);

    @Test
    void testWrongPasswordFailsWithoutRetryAndIsRedacted() throws Exception {
        SqlRunner sql =
                server.createTable(
                        COLUMNS,
                        table
                                + "; password=hunter2; sink.retry.backoff=1 h; sink.retry.max-backoff=1 h");

        for (String statement :
                List.of(
                        INSERT,
                        "INSERT INTO t /*+ OPTIONS('password' = 'root') */ SELECT * FROM t")) {
            assertThat(ExceptionUtils.stringifyException(catchThrowable(() -> sql.run(statement))))
                    .contains("Cannot log in as 'root'")
                    .doesNotContain("hunter2");
        }
    }

    @Test
    void testPasswordFileIgnoresTrailingLineBreak(@TempDir Path directory) throws Exception {
        Path file = Files.writeString(directory.resolve("password"), "root\r\n");
        String options =
                "'node-urls' = '%s', 'username' = 'root', 'password-file' = '%s', 'path' = '%s'"
                        .formatted(server.process.getNodeUrls(), file, TestServer.createPath());
        SqlRunner sql =
                SqlRunner.createBatch()
                        .run("CREATE TABLE t (v INT) WITH ('connector' = 'iotdb', %s)", options);

        assertThat(sql.run("INSERT INTO t VALUES (7)").collectRows("SELECT * FROM t"))
                .containsExactly(Row.of(7));
    }

    @Test
    void testErrorNamesUnreachableAddress() throws Exception {
        String address = PortAllocator.LOOPBACK + ":" + PortAllocator.allocatePort();
        SqlRunner sql =
                server.createTable(
                        COLUMNS,
                        table
                                + "; node-urls="
                                + address
                                + "; sink.max-retries=1; scan.max-retries=1");

        assertThat(SqlRunner.getRootCauseMessage(() -> sql.run(INSERT)))
                .startsWith("Cannot reach IoTDB at " + address)
                .contains("Check 'node-urls'");
        assertThat(SqlRunner.getRootCauseMessage(() -> sql.collectRows("SELECT * FROM t")))
                .startsWith("Cannot reach IoTDB at " + address);
    }

    @Test
    void testFailsOverFromStoppedOrUnresponsiveNode() throws Exception {
        try (FaultProxy hung = new FaultProxy(server.process.getPort(0))) {
            hung.suspendForwarding();
            String nodes =
                    PortAllocator.LOOPBACK
                            + ":"
                            + PortAllocator.allocatePort()
                            + ","
                            + hung.getAddress()
                            + ","
                            + server.process.getNodeUrls();
            SqlRunner sql =
                    server.createTable(
                            new SqlRunner("parallelism.default", "1"),
                            "t",
                            COLUMNS,
                            table + "; node-urls=" + nodes + "; connection.timeout=2 s");

            assertThat(sql.run(INSERT).collectRows("SELECT * FROM t"))
                    .containsExactly(Row.of(1L, "d", 1));
        }
    }

    @Test
    void testMissingFlushPrivilegeReportsBothFixes() throws Exception {
        String user = "writer_" + TestServer.createName();
        server.execute("CREATE USER %s 'Long-enough-pass1'", user);
        server.execute("GRANT READ, WRITE ON root.t.** TO USER %s", user);
        server.createTable(COLUMNS, table).run(INSERT);
        SqlRunner sql =
                server.createTable(
                        COLUMNS, table + "; username=" + user + "; password=Long-enough-pass1");

        assertThat(SqlRunner.getRootCauseMessage(() -> sql.run(INSERT)))
                .contains(
                        "GRANT SYSTEM ON root.** TO USER " + user,
                        "'sink.durability' = 'acknowledged'");

        sql.run(
                "INSERT INTO t /*+ OPTIONS('sink.durability' = 'acknowledged') */ VALUES (2, 'd', 2)");
        server.execute("GRANT SYSTEM ON root.** TO USER %s", user);
        assertThat(sql.run("INSERT INTO t VALUES (3, 'd', 3)").collectRows("SELECT SUM(v) FROM t"))
                .containsExactly(Row.of(6));
    }

    /** One additional server covers all non-default settings. */
    @Test
    void testSecondServerWithTlsCompressionAndMicroseconds(@TempDir Path directory)
            throws Exception {
        Path keys = createKeyStore(directory);
        try (LocalIoTDB other =
                LocalIoTDB.start(
                        "timestamp_precision=us",
                        "timestamp_precision_check_enabled=false",
                        "dn_rpc_thrift_compression_enable=true",
                        "enable_thrift_ssl=true",
                        "key_store_path=" + keys,
                        "key_store_pwd=changeit")) {
            String options =
                    table
                            + "; time-unit=us; connection.compression=true; node-urls="
                            + other.getNodeUrls();
            String tlsOptions =
                    options + "; tls.truststore=" + keys + "; tls.truststore-password=changeit";
            SqlRunner sql =
                    server.createTable(
                            server.createTable(COLUMNS, table),
                            "fine",
                            COLUMNS,
                            tlsOptions + "; scan.partition.num=3");
            List<Row> rows =
                    LongStream.concat(
                                    LongStream.range(0, 1_000),
                                    LongStream.of(Long.MAX_VALUE, Long.MIN_VALUE + 1))
                            .mapToObj(time -> Row.of(time, "d", 2))
                            .toList();
            TestViews.createView(sql, "micros", COLUMNS, rows);

            sql.run(
                    "EXECUTE STATEMENT SET BEGIN %s; INSERT INTO fine SELECT * FROM micros; END",
                    INSERT);

            assertThat(sql.collectRows("SELECT * FROM t")).containsExactly(Row.of(1L, "d", 1));
            assertThat(sql.collectRows("SELECT * FROM fine"))
                    .containsExactlyInAnyOrderElementsOf(rows);
            assertThat(
                            SqlRunner.getRootCauseMessage(() ->
                                    server.createTable(COLUMNS, options + "; tls.enabled=true")
                                            .run(INSERT)))
                    .contains("Cannot trust the certificate");
            assertThat(
                            SqlRunner.getRootCauseMessage(() ->
                                    server.createTable(
                                                    COLUMNS,
                                                    tlsOptions.replace(
                                                            PortAllocator.LOOPBACK, "localhost"))
                                            .run(INSERT)))
                    .contains("Cannot trust the certificate");
            assertThat(
                            SqlRunner.getRootCauseMessage(() ->
                                    server.createTable(COLUMNS, options + "; sink.max-retries=0")
                                            .run(INSERT)))
                    .contains("'tls.enabled'");
        }
    }

    private static Path createKeyStore(Path directory) throws Exception {
        Path keys = directory.resolve("keys.p12");
        String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        Process process =
                new ProcessBuilder(
                                keytool,
                                "-genkeypair",
                                "-keyalg",
                                "RSA",
                                "-dname",
                                "CN=test",
                                "-ext",
                                "san=ip:" + PortAllocator.LOOPBACK,
                                "-storepass",
                                "changeit",
                                "-keystore",
                                keys.toString())
                        .start();
        assertThat(process.waitFor()).isZero();
        return keys;
    }

    @Test
    void testAddressThatNeverRespondedFailsBeforeTheRetriesAreExhausted() throws Exception {
        SqlRunner sql =
                server.createTable(
                        COLUMNS,
                        table
                                + "; node-urls="
                                + PortAllocator.LOOPBACK
                                + ":"
                                + PortAllocator.allocatePort());

        // The default backoff reaches the 10 s timeout at its 7th or 8th retry, of 20.
        assertThat(SqlRunner.getRootCauseMessage(() -> sql.run("INSERT INTO t SELECT * FROM t")))
                .matches("Cannot reach IoTDB .* after \\d retries\\)");
    }

    @Test
    void testLoadedPlanTakesChangedPasswordFromTheTable(@TempDir Path directory) throws Exception {
        SqlRunner sql =
                server.createTable(new SqlRunner(), "t", COLUMNS, table + "; password=expired");
        String plan = sql.getTableEnvironment().compilePlanSql(INSERT).asJsonString();
        sql.run("ALTER TABLE t RESET ('password')")
                .run(
                        "ALTER TABLE t SET ('password-file' = '%s')",
                        Files.writeString(directory.resolve("password"), "root"));

        sql.getTableEnvironment().loadPlan(PlanReference.fromJsonString(plan)).execute().await();

        assertThat(sql.collectRows("SELECT * FROM t")).hasSize(1);
    }

    @Test
    void testSchemaMismatchDoesNotSuggestSkipping() throws Exception {
        String path = TestServer.createPath();
        server.execute("CREATE TIMESERIES %s.v BOOLEAN", path);
        SqlRunner sql = server.createTable("v INT", "path=" + path);

        assertThat(SqlRunner.getRootCauseMessage(() -> sql.run("INSERT INTO t VALUES (1)")))
                .contains("is BOOLEAN in IoTDB")
                .doesNotContain("sink.on-error");
    }
}
