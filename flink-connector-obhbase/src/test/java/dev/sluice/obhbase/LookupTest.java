package dev.sluice.obhbase;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.testing.SqlRunner;
import dev.sluice.servers.obhbase.InjectedFault;
import dev.sluice.servers.obhbase.ObError;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Lookup joins, beyond the contract. */
class LookupTest {
    private static final String JOIN = " FROM probe JOIN t FOR SYSTEM_TIME AS OF pt ON ";
    private static final int KEY_COUNT = 1_000;
    private static FakeBackend backend;
    private static SqlFixture fixture;

    @BeforeAll
    static void populateTable() throws Exception {
        backend = new FakeBackend("4.2.5.4");
        backend.server.createTable("t", "f").withHashPartitions(7);
        fixture = new SqlFixture(backend, "t", "parallelism.default", "1");
        fixture.defineTable("shop STRING, id INT, v INT", "column-family=f", "rowkey={shop}{id}")
                .writeChangelog(
                        IntStream.range(0, KEY_COUNT)
                                .mapToObj(id -> Row.of("s", id, id % 2))
                                .toArray(Row[]::new));
    }

    @AfterAll
    static void stopServer() throws IOException {
        backend.close();
    }

    @AfterEach
    void resetFaults() {
        backend.server.injectFaults(() -> InjectedFault.NONE);
        backend.server.setDelay(Duration.ZERO);
    }

    @Test
    void testBinaryKeysAreBatchedAndRoutedToTheirPartitions() throws Exception {
        fixture.defineProbeView(Types.INT, IntStream.range(0, KEY_COUNT).boxed().toList());
        backend.server.setDelay(Duration.ofMillis(50));
        long before = backend.server.getRequestCount();

        assertThat(fixture.queryRows("SELECT id" + JOIN + "id = k AND shop = 's'"))
                .hasSize(KEY_COUNT)
                .doesNotHaveDuplicates();
        assertThat(backend.server.getRequestCount() - before).isLessThan(KEY_COUNT / 4);
    }

    @Test
    void testEqualityOnCellIsApplied() throws Exception {
        fixture.defineProbeView(Types.INT, List.of(1, 2, 3));

        assertThat(fixture.queryRows("SELECT k" + JOIN + "id = k AND shop = 's' AND v = 1"))
                .containsExactly("[1]", "[3]");
    }

    @Test
    void testTransientErrorIsRetriedInsteadOfReportedAsMiss() throws Exception {
        fixture.defineProbeView(Types.INT, List.of(1));
        long before = backend.server.getRequestCount();
        backend.server.injectFaults(() ->
                backend.server.getRequestCount() == before + 1
                        ? new InjectedFault(InjectedFault.Kind.REJECT_IN_BODY, ObError.TIMEOUT)
                        : InjectedFault.NONE);

        assertThat(fixture.queryRows("SELECT v" + JOIN + "id = k AND shop = 's'"))
                .containsExactly("[1]");
        assertThat(backend.server.getRequestCount() - before).isEqualTo(2);
    }

    @Test
    void testCachedLookupFailureFailsOnlyTheJob() throws Exception {
        SqlFixture cached =
                new SqlFixture(backend, "t")
                        .defineTable(
                                "k STRING, v INT, PRIMARY KEY (k) NOT ENFORCED",
                                "column-family=absent",
                                "lookup.cache=partial",
                                "lookup.partial-cache.max-rows=10")
                        .defineProbeView(Types.STRING, List.of("a", "b"));

        assertThat(
                        SqlRunner.getRootCauseMessage(
                                () -> cached.queryRows("SELECT v" + JOIN + "t.k = probe.k")))
                .contains("t$absent does not exist");
    }

    @Test
    void testJoinOnPartialKeyIsRejected() {
        fixture.defineProbeView(Types.INT, List.of(1));

        assertThat(
                        SqlRunner.getRootCauseMessage(
                                () -> fixture.queryRows("SELECT v" + JOIN + "id = k")))
                .contains("whole row key", "[shop, id]");
    }
}
