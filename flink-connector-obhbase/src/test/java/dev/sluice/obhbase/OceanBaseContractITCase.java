package dev.sluice.obhbase;

import dev.sluice.common.config.OptionReader;
import dev.sluice.obhbase.client.ConnectionFactory;
import java.io.File;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIf;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/** The contract on a real OceanBase. Direct mode needs reachable container IPs, as on Linux. */
@Tag("long")
@EnabledIf(value = "hasDocker", disabledReason = "Docker is absent.")
class OceanBaseContractITCase {
    private static final String CLUSTER = "sluice";
    private static final String PASSWORD = "open-sesame";

    private static GenericContainer<?> configServer;
    private static GenericContainer<?> observer;
    private static GenericContainer<?> proxy;

    static boolean hasDocker() {
        return System.getenv("DOCKER_HOST") != null || new File("/var/run/docker.sock").exists();
    }

    @BeforeAll
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    static void startContainers() throws SQLException {
        configServer =
                new GenericContainer<>("oceanbase/ob-configserver:1.0.0-2").withExposedPorts(8080);
        configServer.start();
        observer =
                new GenericContainer<>("oceanbase/oceanbase-ce:4.3.5-lts")
                        .withEnv(
                                Map.of(
                                        "MODE",
                                        "mini",
                                        "OB_CLUSTER_NAME",
                                        CLUSTER,
                                        "OB_SYS_PASSWORD",
                                        PASSWORD,
                                        "OB_TENANT_NAME",
                                        "test",
                                        "OB_TENANT_PASSWORD",
                                        PASSWORD,
                                        "OB_CONFIGSERVER_ADDRESS",
                                        "http://" + getAddress(configServer) + ":8080"))
                        .waitingFor(Wait.forLogMessage(".*boot success!.*", 1))
                        .withStartupTimeout(Duration.ofMinutes(10));
        observer.start();
        execute("root", "CREATE USER IF NOT EXISTS proxyro IDENTIFIED BY '" + PASSWORD + "'");
        execute("root", "GRANT SELECT ON oceanbase.* TO proxyro");
        proxy =
                new GenericContainer<>("oceanbase/obproxy-ce:4.3.5.0-3")
                        .withEnv(
                                Map.of(
                                        "APP_NAME", CLUSTER,
                                        "OB_CLUSTER", CLUSTER,
                                        "RS_LIST", getAddress(observer) + ":2881",
                                        "PROXYRO_PASSWORD", PASSWORD))
                        .withExposedPorts(2883, 2885);
        proxy.start();
    }

    @AfterAll
    static void stopContainers() {
        Stream.of(proxy, observer, configServer)
                .filter(Objects::nonNull)
                .forEach(GenericContainer::stop);
    }

    @Nested
    class DirectMode extends BackendContractTestBase {
        @Override
        Backend createBackend() {
            return createTestBackend(
                    "direct",
                    Map.of(
                            "jdbc-url",
                            "jdbc:mysql://" + getAddress(proxy) + ":2883/direct",
                            "sys-username",
                            "root",
                            "sys-password",
                            PASSWORD));
        }
    }

    @Nested
    class OdpMode extends BackendContractTestBase {
        @Override
        Backend createBackend() {
            return createTestBackend("proxied", Map.of("odp-address", getAddress(proxy) + ":2885"));
        }
    }

    private static Backend createTestBackend(
            String database, Map<String, String> connectionOptions) {
        FakeBackend.resetServerVersion();
        Map<String, String> options = new HashMap<>(connectionOptions);
        options.putAll(
                Map.of(
                        "database",
                        database,
                        "username",
                        "root@test#" + CLUSTER,
                        "password",
                        PASSWORD));
        return new Backend() {
            @Override
            public String getSqlOptions() {
                return options.entrySet().stream()
                        .map(option ->
                                ", '%s' = '%s'".formatted(option.getKey(), option.getValue()))
                        .collect(Collectors.joining("", "'connector' = 'obhbase'", ""));
            }

            @Override
            public ConnectionFactory getConnectionFactory() {
                return ConnectionConfigParser.parse(OptionReader.of(options, ObHBaseOptions.ALL));
            }

            @Override
            public void createTable(String name, String... families) throws SQLException {
                execute("root@test", "CREATE DATABASE IF NOT EXISTS " + database);
                for (String family : families) {
                    execute(
                            "root@test",
                            ("CREATE TABLE %s.`%s$%s` (K VARBINARY(1024), Q VARBINARY(256), T BIGINT, V VARBINARY(%d),"
                                            + " PRIMARY KEY (K, Q, T)) PARTITION BY KEY(K) PARTITIONS 3")
                                    .formatted(database, name, family, MAX_VALUE_LENGTH));
                }
            }

            @Override
            public void close() {
                // Both modes share the containers.
            }
        };
    }

    private static void execute(String user, String sql) throws SQLException {
        try (Connection connection =
                        DriverManager.getConnection(
                                "jdbc:mysql://" + getAddress(observer) + ":2881/?useSSL=false",
                                user,
                                PASSWORD);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private static String getAddress(GenericContainer<?> container) {
        return container
                .getContainerInfo()
                .getNetworkSettings()
                .getNetworks()
                .values()
                .iterator()
                .next()
                .getIpAddress();
    }
}
