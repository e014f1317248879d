package dev.sluice.it.contract;

import dev.sluice.it.SharedClusters;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** The SQL contract on each 2.x minor before the newest. */
@Tag("long")
@ParameterizedClass(name = "Flink {0}")
@ValueSource(strings = {"2.0.0", "2.1.0", "2.2.0"})
class EarlierFlinkSqlContractITCase extends SqlContract {

    EarlierFlinkSqlContractITCase(String flinkVersion) {
        super(flinkVersion);
    }

    @AfterParameterizedClassInvocation
    static void stopCluster(String flinkVersion) {
        SharedClusters.stop(flinkVersion);
    }
}
