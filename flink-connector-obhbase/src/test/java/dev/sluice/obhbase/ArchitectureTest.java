package dev.sluice.obhbase;

import dev.sluice.common.testing.ConnectorRules;
import dev.sluice.common.testing.DocumentationAssertions;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class ArchitectureTest extends ConnectorRules {
    ArchitectureTest() {
        super("dev.sluice.obhbase");
    }

    @Test
    void testManualListsEveryOption() throws IOException {
        DocumentationAssertions.assertListsOptions("obhbase.md", ObHBaseOptions.ALL);
    }
}
