package dev.sluice.obhbase;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sluice.common.client.RetryPolicy;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs whose address has never responded. */
class UnreachableAddressTest {
    @ParameterizedTest
    @ValueSource(strings = {"INSERT INTO t VALUES ('k', 'v')", "SELECT * FROM t"})
    void testJobFailsEarlyAndNamesTheOption(String statement) throws Exception {
        FakeBackend backend = new FakeBackend("4.3.5.3");
        SqlFixture fixture =
                new SqlFixture(backend, "t", "parallelism.default", "1")
                        .defineTable("k STRING PRIMARY KEY NOT ENFORCED, `f:v` STRING");
        backend.close();

        String stackTrace =
                ExceptionUtils.stringifyException(
                        catchThrowable(() -> fixture.queryRows(statement)));

        // Flink's SQL client prints this line alone.
        assertThat(
                        stackTrace
                                .substring(stackTrace.lastIndexOf("Caused by: "))
                                .lines()
                                .findFirst()
                                .orElseThrow())
                .contains("OceanBase", backend.server.getAddress(), "'odp-address'")
                .doesNotContain("after " + RetryPolicy.DEFAULT_RETRIES + " retries");
    }
}
