package dev.sluice.iotdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sluice.common.testing.SqlRunner;
import dev.sluice.servers.FaultProxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.types.Row;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogITCase {
    private final TestServer server = TestServer.getShared();
    private final String name = TestServer.createName();

    @Test
    void testReadsAndWritesTreeModelWithoutDdl() throws Exception {
        server.execute("CREATE TIMESERIES root.t.%s.`a b`.v INT32", name);
        server.execute("CREATE TIMESERIES root.t.%s.deep.er.v INT64", name);
        server.execute(
                "INSERT INTO root.t.%s.deep.er(time, v, device) VALUES (2, 20, 'taken')", name);
        SqlRunner sql = createCatalog("root").run("USE c.`root.t`");

        sql.run("INSERT INTO `%s.a b` VALUES (TO_TIMESTAMP_LTZ(1, 3), 10)", name);

        assertThat(sql.getTableEnvironment().listDatabases()).contains("root.t");
        assertThat(sql.getTableEnvironment().listTables())
                .contains("**", name + ".a b", name + ".deep.er");
        assertThat(sql.collectRows("SELECT `time`, _device, device, v FROM `%s.**`", name))
                .containsExactlyInAnyOrder(
                        Row.of(Instant.ofEpochMilli(1), "a b", null, 10L),
                        Row.of(Instant.ofEpochMilli(2), "deep.er", "taken", 20L));
        assertThat(SqlRunner.getRootCauseMessage(() -> sql.collectRows("SELECT * FROM nothing")))
                .contains("'nothing' not found");
    }

    @Test
    void testReadsAndWritesTableModelWithoutDdl() throws Exception {
        server.executeOnTables("CREATE DATABASE IF NOT EXISTS t");
        server.executeOnTables(
                "CREATE TABLE t.%s (\"a,b\" STRING TAG, maker STRING ATTRIBUTE, v FLOAT FIELD, made DATE FIELD)",
                name);
        SqlRunner sql = createCatalog("root");

        sql.run(
                "INSERT INTO c.t.%s VALUES (TO_TIMESTAMP_LTZ(1, 3), 'x', 'Acme', 1.5, DATE '2024-02-29')",
                name);

        assertThat(sql.getTableEnvironment().listTables("c", "t")).contains(name);
        assertThat(sql.collectRows("SELECT * FROM c.t.%s", name))
                .containsExactly(
                        Row.of(
                                Instant.ofEpochMilli(1),
                                "x",
                                "Acme",
                                1.5f,
                                LocalDate.of(2024, 2, 29)));
        assertThat(sql.collectRows("SHOW CREATE TABLE c.t.%s", name).toString())
                .contains("tag-columns")
                .contains("'password' = '<set by catalog>'");
        assertThat(SqlRunner.getRootCauseMessage(() -> sql.run("DROP TABLE c.t.%s", name)))
                .contains("takes no DDL");
    }

    @Test
    void testWrongPasswordFailsCreateCatalog() {
        assertThat(
                        ExceptionUtils.stringifyException(
                                catchThrowable(() -> createCatalog("wrong-secret"))))
                .contains("Cannot log in as 'root'")
                .doesNotContain("wrong-secret");
    }

    @Test
    void testLoadedPlanWritesToCatalogTable(@TempDir Path directory) throws Exception {
        server.execute("CREATE TIMESERIES root.t.%s.v INT32", name);
        SqlRunner sql = new SqlRunner();
        String createCatalog =
                "CREATE CATALOG %s WITH ('type' = 'iotdb', 'node-urls' = '%s', 'username' = 'root', %s)";
        Path passwordFile = Files.writeString(directory.resolve("password"), "root");
        sql.run(
                createCatalog,
                "with_file",
                server.process.getNodeUrls(),
                "'password-file' = '" + passwordFile + "'");
        sql.run(createCatalog, "with_value", server.process.getNodeUrls(), "'password' = 'root'");

        executeLoadedPlan(sql, "with_file");

        assertThat(sql.collectRows("SELECT v FROM with_value.`root.t`.%s", name))
                .containsExactly(Row.of(10));
        assertThat(SqlRunner.getRootCauseMessage(() -> executeLoadedPlan(sql, "with_value")))
                .contains("compiled plan", "'password-file'");
    }

    @Test
    void testCatalogRetriesALostConnection() throws Exception {
        try (FaultProxy proxy = new FaultProxy(server.process.getPort(0))) {
            proxy.disconnectAfterResponseBytes(1);

            SqlRunner.createBatch()
                    .run(
                            "CREATE CATALOG c WITH ('type' = 'iotdb', 'node-urls' = '%s', 'username' = 'root', 'password' = 'root')",
                            proxy.getAddress());

            assertThat(proxy.getDisconnectCount()).isEqualTo(1);
        }
    }

    private void executeLoadedPlan(SqlRunner sql, String catalog) throws Exception {
        String plan =
                sql.getTableEnvironment()
                        .compilePlanSql(
                                "INSERT INTO %s.`root.t`.%s VALUES (TO_TIMESTAMP_LTZ(1, 3), 10)"
                                        .formatted(catalog, name))
                        .asJsonString();
        sql.getTableEnvironment().loadPlan(PlanReference.fromJsonString(plan)).execute().await();
    }

    private SqlRunner createCatalog(String password) throws Exception {
        return SqlRunner.createBatch()
                .run(
                        "CREATE CATALOG c WITH ('type' = 'iotdb', 'node-urls' = '%s', 'username' = 'root', 'password' = '%s')",
                        server.process.getNodeUrls(), password);
    }
}
