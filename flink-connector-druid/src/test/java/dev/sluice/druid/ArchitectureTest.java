package dev.sluice.druid;

import dev.sluice.common.testing.ConnectorRules;
import dev.sluice.common.testing.DocumentationAssertions;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class ArchitectureTest extends ConnectorRules {
    ArchitectureTest() {
        super("dev.sluice.druid");
    }

    @Test
    void testManualListsEveryOption() throws IOException {
        DocumentationAssertions.assertListsOptions("druid.md", DruidOptions.ALL);
    }
}
