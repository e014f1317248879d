package dev.sluice.obhbase.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.sluice.common.client.NonRetriableException;
import dev.sluice.common.client.RetriableException;
import dev.sluice.common.config.OptionReader;
import dev.sluice.obhbase.ConnectionConfigParser;
import dev.sluice.obhbase.ObHBaseOptions;
import dev.sluice.obhbase.client.vendor.PatchedObTableClient;
import dev.sluice.servers.PortAllocator;
import dev.sluice.servers.obhbase.FakeObkvServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The client's configuration in each connection mode. */
class OceanBaseConnectionFactoryTest {
    private static final String PREFIX = "||_dsc_ob10_dsc_||c1:t1||_dsc_ob10_dsc_||";
    private static final String CONFIG_URL =
            "http://127.0.0.1:8080/services?Action=ObRootServiceInfo&ObRegion=c1";

    private static OceanBaseConnectionFactory createFactory(String... options) {
        Map<String, String> rawOptions = new HashMap<>();
        for (String option : options) {
            rawOptions.put(option.split("=", 2)[0], option.split("=", 2)[1]);
        }
        return ConnectionConfigParser.parse(OptionReader.of(rawOptions, ObHBaseOptions.ALL));
    }

    private static PatchedObTableClient createConfiguredClient(String... options)
            throws IOException {
        PatchedObTableClient client = new PatchedObTableClient();
        createFactory(options).configure(client);
        return client;
    }

    @ParameterizedTest
    @CsvSource({
        "jdbc:mysql://127.0.0.1:2885/db, u@t1#c1",
        "jdbc:mysql://127.0.0.1:2885/db?useSSL=false, c1:t1:u",
        "JDBC:OceanBase://127.0.0.1:2885/db/, u@t1#c1",
        PREFIX + "jdbc:mysql://127.0.0.1:2885/db?, u",
        PREFIX + "jdbc:mysql://127.0.0.1:2885/db, u@t1#c1"
    })
    void testAllUrlAndUsernameFormatsGiveTheSameLogin(String url, String username)
            throws IOException {
        String[] options = {"jdbcUrl=" + url, "username=" + username, "useOdpMode=TRUE"};

        assertThat(createFactory(options).getUri()).isEqualTo("obhbase://127.0.0.1:2885/db");
        assertThat(createConfiguredClient(options))
                .returns(true, PatchedObTableClient::isOdpMode)
                .returns("u@t1#c1", PatchedObTableClient::getFullUserName)
                .returns("db", PatchedObTableClient::getDatabase);
    }

    @Test
    void testDirectModeConfiguresUrlAccountsAndProperties(@TempDir Path directory)
            throws IOException {
        PatchedObTableClient client =
                createConfiguredClient(
                        "obConfigUrl=" + CONFIG_URL,
                        "dbName=a&b",
                        "username=c1:t1:u",
                        "password-file=" + Files.writeString(directory.resolve("secret"), "pw\n"),
                        "obSysUser=proxyro",
                        "rpcExecuteTimeout=3000",
                        "properties.server.connection.pool.size= 4");

        assertThat(client)
                .returns(false, PatchedObTableClient::isOdpMode)
                .returns(CONFIG_URL + "&database=default", PatchedObTableClient::getParamURL)
                .returns("a&b", PatchedObTableClient::getDatabase)
                .returns("c1", PatchedObTableClient::getClusterName)
                .returns("t1", PatchedObTableClient::getTenantName)
                .returns("u", PatchedObTableClient::getUserName)
                .returns("pw", PatchedObTableClient::getPassword);
        assertThat(client.getProperties())
                .containsEntry("rpc.execute.timeout", "3000")
                .containsEntry("rpc.operation.timeout", "2000")
                .containsEntry("server.connection.pool.size", "4");
    }

    @Test
    void testDirectModeReportsMissingOptions() {
        assertThatThrownBy(() -> createFactory("database=db", "username=u"))
                .hasMessageContaining("No address is set");
        assertThatThrownBy(() ->
                        createFactory("config-url=" + CONFIG_URL, "database=db", "username=u@t#c"))
                .hasMessageContaining("'sys-username' is required");
        assertThatThrownBy(() ->
                        createFactory(
                                "config-url=" + CONFIG_URL + "&database=db",
                                "username=u@t",
                                "sys-username=root"))
                .hasMessageContaining("write user@tenant#cluster");
    }

    @Test
    void testDiscoveredConfigUrlIsQueriedForRootServers() throws Exception {
        HttpServer configServer =
                HttpServer.create(new InetSocketAddress(PortAllocator.LOOPBACK, 0), 0);
        Set<String> requestedUris = ConcurrentHashMap.newKeySet();
        configServer.createContext(
                "/",
                exchange -> {
                    requestedUris.add(exchange.getRequestURI().toString());
                    exchange.sendResponseHeaders(503, -1);
                    exchange.close();
                });
        configServer.start();
        String path = "/services?Action=ObRootServiceInfo&ObRegion=c1";
        try (MySqlStub sql =
                        new MySqlStub(
                                "http://127.0.0.1:" + configServer.getAddress().getPort() + path);
                ObHBaseClient client = new ObHBaseClient(createDiscoveringFactory(sql), "t")) {

            assertThatThrownBy(() -> client.checkFamilyExists("f"))
                    .isInstanceOf(RetriableException.class);

            assertThat(sql.getReceived())
                    .contains("u@t1#c1", "SHOW PARAMETERS LIKE 'obconfig_url'");
            assertThat(requestedUris).anyMatch(uri -> uri.startsWith(path));
        } finally {
            configServer.stop(0);
        }
    }

    @Test
    void testMissingConfigUrlIsReported() throws Exception {
        try (MySqlStub sql = new MySqlStub("");
                ObHBaseClient client = new ObHBaseClient(createDiscoveringFactory(sql), "t")) {
            assertThatThrownBy(() -> client.checkFamilyExists("f"))
                    .isInstanceOf(NonRetriableException.class)
                    .hasMessageContaining("has no obconfig_url");
        }
    }

    private static OceanBaseConnectionFactory createDiscoveringFactory(MySqlStub sql) {
        return createFactory(
                "jdbc-url="
                        + PREFIX
                        + "jdbc:mysql://127.0.0.1:"
                        + sql.getPort()
                        + "/db?useSSL=false",
                "username=u",
                "sys-username=root");
    }

    /**
     * Flink closes a job's class loader, and a static initializer that then uses it fails
     * permanently.
     */
    @Test
    void testConnectingDoesNotUseTheContextClassLoader() throws Exception {
        ClassLoader closedLoader =
                new ClassLoader(null) {
                    @Override
                    public URL getResource(String name) {
                        throw new IllegalStateException("Trying to access closed classloader.");
                    }

                    @Override
                    protected Class<?> loadClass(String name, boolean resolve) {
                        throw new IllegalStateException("Trying to access closed classloader.");
                    }
                };
        try (FakeObkvServer server = FakeObkvServer.start("4.3.5.3")) {
            server.createTable("t", "f");
            OceanBaseConnectionFactory connectionFactory =
                    createFactory(
                            "odp-address=" + server.getAddress(),
                            "database=" + FakeObkvServer.DATABASE,
                            "username=" + FakeObkvServer.USERNAME,
                            "password=" + FakeObkvServer.PASSWORD);
            try (TemporaryClassLoaderContext _ = TemporaryClassLoaderContext.of(closedLoader);
                    ConnectionFactory.TableConnection _ = connectionFactory.connect("t")) {
                assertThat(Thread.currentThread().getContextClassLoader()).isSameAs(closedLoader);
                assertThat(server.getOpenConnectionCount()).isPositive();
            }
        }
    }
}
