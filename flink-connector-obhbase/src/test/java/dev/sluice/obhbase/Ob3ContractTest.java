package dev.sluice.obhbase;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.servers.obhbase.InjectedFault;
import dev.sluice.servers.obhbase.ObError;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The contract with the older client of the ob3 jar, which the build swaps in for this tag. */
@Tag("ob3")
class Ob3ContractTest extends BackendContractTestBase {
    private FakeBackend fakeBackend;

    @Override
    Backend createBackend() {
        fakeBackend = new FakeBackend("3.2.4");
        return fakeBackend;
    }

    @Test
    void testLostResponseSkipsNoPage() throws Exception {
        fakeBackend.createTable("paged", "f");
        List<String> keys = IntStream.range(100, 300).mapToObj(i -> "k" + i).toList();
        fakeBackend.putCells(
                "paged", keys.stream().map(key -> key + " f:v x").toArray(String[]::new));
        SqlFixture fixture =
                new SqlFixture(fakeBackend, "paged")
                        .defineTable(
                                "k STRING, v STRING, PRIMARY KEY (k) NOT ENFORCED",
                                "column-family=f",
                                "scan.fetch-size=5");
        long failingRequest = fakeBackend.server.getRequestCount() + 25;
        fakeBackend.server.injectFaults(() ->
                fakeBackend.server.getRequestCount() == failingRequest
                        ? new InjectedFault(InjectedFault.Kind.FAIL_AFTER_RUNNING, ObError.TIMEOUT)
                        : InjectedFault.NONE);

        assertThat(fixture.sql.collectRows("SELECT k FROM t"))
                .extracting(row -> row.<String>getFieldAs(0))
                .containsExactlyInAnyOrderElementsOf(keys);
        assertThat(fakeBackend.server.getRequestCount()).isGreaterThan(failingRequest);
    }
}
