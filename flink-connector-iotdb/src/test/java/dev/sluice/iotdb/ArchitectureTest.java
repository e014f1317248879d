package dev.sluice.iotdb;

import dev.sluice.common.testing.ConnectorRules;
import dev.sluice.common.testing.DocumentationAssertions;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class ArchitectureTest extends ConnectorRules {

    ArchitectureTest() {
        super("dev.sluice.iotdb");
    }

    @Test
    void testManualListsEveryOption() throws IOException {
        DocumentationAssertions.assertListsOptions("iotdb.md", IoTDBOptions.ALL);
    }
}
