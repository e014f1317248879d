package dev.sluice.it.contract;

import dev.sluice.servers.flink.FlinkClasspath;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** The SQL contract on Flink 1.20 and on the newest 2.x. */
@ParameterizedClass(name = "Flink {0}")
@ValueSource(strings = {FlinkClasspath.FLINK_1, FlinkClasspath.FLINK_2})
class SqlContractITCase extends SqlContract {

    SqlContractITCase(String flinkVersion) {
        super(flinkVersion);
    }
}
