package dev.sluice.examples.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every script under sql/ must print exactly the tables that its "--=" comments show. */
class ExampleScriptsITCase {
    private static final Path SCRIPT_DIRECTORY = ExampleScripts.EXAMPLES_MODULE.resolve("sql");
    private static final String EXPECTED_ROW_PREFIX = "--= ";

    static List<String> listScripts() throws IOException {
        try (Stream<Path> files = Files.walk(SCRIPT_DIRECTORY)) {
            return files.map(file -> SCRIPT_DIRECTORY.relativize(file).toString())
                    .filter(name -> name.endsWith(".sql"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("listScripts")
    void testScriptPrintsExpectedRows(String name) throws Exception {
        String script = Files.readString(SCRIPT_DIRECTORY.resolve(name));
        List<String> expected =
                script.lines()
                        .filter(line -> line.startsWith(EXPECTED_ROW_PREFIX))
                        .map(line -> line.substring(EXPECTED_ROW_PREFIX.length()))
                        .toList();

        assertThat(expected).as("the rows that %s shows", name).isNotEmpty();
        assertThat(ExampleScripts.runScript(script).lines().filter(line -> line.startsWith("|")))
                .containsExactlyElementsOf(expected);
    }
}
