package dev.sluice.druid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sluice.common.client.ConnectFailedException;
import dev.sluice.common.client.RetriableException;
import dev.sluice.common.config.OptionReader;
import dev.sluice.common.testing.SqlRunner;
import dev.sluice.druid.client.DruidClient;
import dev.sluice.servers.PortAllocator;
import java.util.Map;
import org.apache.flink.util.ExceptionUtils;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The errors for an address at which no server listens. */
@Execution(ExecutionMode.CONCURRENT)
class UnreachableAddressTest {
    private final String address = PortAllocator.LOOPBACK + ":" + PortAllocator.allocatePort();

    @ParameterizedTest
    @ValueSource(strings = {"INSERT INTO t VALUES (1)", "SELECT * FROM t"})
    void testJobFailsBeforeItsRetriesAreExhausted(String statement) throws Exception {
        SqlRunner sql =
                new SqlRunner("parallelism.default", "1")
                        .run(
                                "CREATE TABLE t (n INT) WITH ('connector'='druid', 'url'='%s', 'datasource'='d')",
                                address);

        assertThat(getLastCause(() -> sql.run(statement)))
                .contains("Druid", address, "'url'", "Connection refused")
                .doesNotContain("after 20 retries");
    }

    @Test
    void testCatalogErrorNamesAddressAndOption() {
        assertThat(
                        getLastCause(() ->
                                new SqlRunner()
                                        .run(
                                                "CREATE CATALOG c WITH ('type'='druid', 'url'='%s')",
                                                address)))
                .contains("Druid", address, "'url'");
    }

    @Test
    void testErrorNamesTheOptionThatHoldsTheAddress() {
        String brokerAddress = PortAllocator.LOOPBACK + ":" + PortAllocator.allocatePort();
        DruidClient client = connect(Map.of("url", address, "broker-url", brokerAddress));

        assertThatThrownBy(client.getCoordinator()::checkConnection)
                .isInstanceOf(ConnectFailedException.class)
                .hasMessageContainingAll(address, "'url'");
        assertThatThrownBy(client.getBroker()::getDatasources)
                .isInstanceOf(ConnectFailedException.class)
                .hasMessageContainingAll(brokerAddress, "'broker-url'");
    }

    @Test
    void testUnreachableLeaderKeepsAllRetries() throws Exception {
        try (DruidProxy follower =
                new DruidProxy().addRule("", _ -> new DruidProxy.Reply(307, "http://" + address))) {
            assertThatThrownBy(
                            connect(Map.of("url", follower.getAddress())).getOverlord()
                                    ::checkConnection)
                    .isExactlyInstanceOf(RetriableException.class)
                    .hasMessageContaining(address);
        }
    }

    private static DruidClient connect(Map<String, String> options) {
        return ConnectionConfigParser.parse(OptionReader.of(options, DruidOptions.ALL)).connect();
    }

    /** The SQL client prints the last cause in the stack trace, even a suppressed exception's. */
    private static String getLastCause(ThrowingCallable failing) {
        String stackTrace = ExceptionUtils.stringifyException(catchThrowable(failing));
        int causeIndex = Math.max(0, stackTrace.lastIndexOf("Caused by: "));
        return stackTrace.substring(causeIndex).lines().findFirst().orElseThrow();
    }
}
