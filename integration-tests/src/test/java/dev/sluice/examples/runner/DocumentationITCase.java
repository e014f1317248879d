package dev.sluice.examples.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The documentation's snippets must run or compile, and its links must resolve. */
class DocumentationITCase {
    private static final Path ROOT = Path.of(System.getProperty("sluice.root"));
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]+))?\\)");

    static List<String> listPages() throws IOException {
        try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            return Stream.concat(
                            Stream.of("README.md"),
                            docs.map(page -> "docs/" + page.getFileName())
                                    .filter(page -> page.endsWith(".md"))
                                    .sorted())
                    .toList();
        }
    }

    static List<String> listPagesWithSql() throws IOException {
        return listPages().stream()
                .filter(page -> !extractSnippets(page, "sql").isEmpty())
                .toList();
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("listPagesWithSql")
    void testSqlSnippetsRunAndEveryQueryReturnsRows(String page) throws Exception {
        String output = ExampleScripts.runScript(String.join("\n", extractSnippets(page, "sql")));

        long queryCount =
                SqlStatement.parse(String.join("\n", extractSnippets(page, "sql"))).stream()
                        .filter(statement -> statement.getFirstKeyword().equals("SELECT"))
                        .count();
        assertThat(
                        Pattern.compile("(?m)^\\+.*\\n\\|.*\\n\\+.*\\n(\\|.*\\n)+\\+.*\\n")
                                .matcher(output)
                                .results()
                                .count())
                .as(output)
                .isGreaterThanOrEqualTo(queryCount);
    }

    @Test
    void testJavaSnippetsMatchCompiledExamples() throws IOException {
        String examples;
        try (Stream<Path> files =
                Files.walk(ExampleScripts.EXAMPLES_MODULE.resolve("src/main/java"))) {
            examples =
                    files.filter(Files::isRegularFile)
                            .map(file -> removeWhitespace(contentOf(file.toFile(), UTF_8)))
                            .collect(Collectors.joining());
        }

        assertThat(listPages().stream().flatMap(page -> extractSnippets(page, "java").stream()))
                .isNotEmpty()
                .allMatch(snippet -> examples.contains(removeWhitespace(snippet)));
    }

    @Test
    void testLinksResolveToFilesAndHeadings() throws IOException {
        for (String page : listPages()) {
            Path file = ROOT.resolve(page);
            for (MatchResult link : LINK.matcher(Files.readString(file)).results().toList()) {
                Path target = link.group(1).isEmpty() ? file : file.resolveSibling(link.group(1));
                assertThat(target).as("a link in %s", page).exists();
                if (link.group(2) != null) {
                    assertThat(listAnchors(target))
                            .as("a link in %s", page)
                            .contains(link.group(2));
                }
            }
        }
    }

    private static List<String> listAnchors(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.startsWith("#"))
                .map(heading ->
                        heading.replaceAll("[^\\w -]", "")
                                .strip()
                                .replace(' ', '-')
                                .toLowerCase(Locale.ROOT))
                .toList();
    }

    private static List<String> extractSnippets(String page, String language) {
        return Pattern.compile("(?s)```" + language + "\\n(.*?)```")
                .matcher(contentOf(ROOT.resolve(page).toFile(), UTF_8))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    private static String removeWhitespace(String code) {
        return code.replaceAll("\\s", "");
    }
}
