package dev.sluice.obhbase;

import org.junit.jupiter.api.Nested;

/** The contract on each generation of the protocol. */
class FakeServerContractTest {
    @Nested
    class ClassicBatches extends BackendContractTestBase {
        @Override
        Backend createBackend() {
            return new FakeBackend("4.2.1");
        }
    }

    @Nested
    class OneRequestForEachDelete extends BackendContractTestBase {
        @Override
        Backend createBackend() {
            return new FakeBackend("4.2.5.1");
        }
    }

    @Nested
    class LogStreamBatches extends BackendContractTestBase {
        @Override
        Backend createBackend() {
            return new FakeBackend("4.2.5.4");
        }
    }

    @Nested
    class DistributedExecution extends BackendContractTestBase {
        @Override
        Backend createBackend() {
            return new FakeBackend("4.3.5.3");
        }
    }

    @Nested
    class FastPuts extends BackendContractTestBase {
        @Override
        Backend createBackend() {
            return new FakeBackend("4.4.1");
        }
    }
}
