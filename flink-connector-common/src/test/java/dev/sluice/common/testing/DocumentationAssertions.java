package dev.sluice.common.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.config.OptionReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.configuration.ConfigOption;
import org.assertj.core.util.introspection.FieldSupport;

/** Checks the manual against the code. */
public final class DocumentationAssertions {
    private static final String HEADER = "| Option | Type | Required | Default | Description |";
    private static final List<String> GROUPS =
            List.of("Connection", "Mapping", "Sink", "Scan", "Lookup");
    private static final Pattern GROUP = Pattern.compile("(?m)^### (\\w+) options$");
    private static final Pattern OPTION_ROW =
            Pattern.compile(
                    "(?m)^\\| `(?<key>[a-z][a-z.-]*?)(?:\\.\\*)?` \\|(?<type>[^|]*)\\|(?<required>[^|]*)\\|(?<default>[^|]*)\\|(?<description>.*)\\|$");

    private DocumentationAssertions() {}

    /**
     * Asserts that the "Options" section of {@code page} has exactly one table row for each option,
     * with the option's type and default.
     */
    public static void assertListsOptions(String page, Collection<ConfigOption<?>> options)
            throws IOException {
        String text = Files.readString(Path.of(System.getProperty("sluice.root"), "docs", page));
        String section = text.split("(?m)^## Options$")[1].split("(?m)^## ")[0];
        Map<String, MatchResult> rows =
                OPTION_ROW
                        .matcher(section)
                        .results()
                        .collect(Collectors.toMap(row -> row.group("key"), row -> row));

        assertThat(section).contains(HEADER);
        assertThat(GROUP.matcher(section).results().map(heading -> heading.group(1)))
                .isNotEmpty()
                .isSubsetOf(GROUPS);
        assertThat(rows.keySet())
                .containsExactlyInAnyOrderElementsOf(
                        options.stream().map(ConfigOption::key).toList());
        options.forEach(option -> assertRowMatches(rows.get(option.key()), option, options));
    }

    private static void assertRowMatches(
            MatchResult row, ConfigOption<?> option, Collection<ConfigOption<?>> options) {
        Class<?> type = FieldSupport.extraction().fieldValue("clazz", Class.class, option);
        assertThat(row.group("type").strip())
                .as("type of %s", option.key())
                .isEqualTo(type.isEnum() ? "Enum" : type.getSimpleName());
        assertThat(row.group("description")).as("description of %s", option.key()).isNotBlank();
        assertThat(row.group("required").strip())
                .as("Required column of %s", option.key())
                .matches(option.hasDefaultValue() ? "No" : ".+");
        if (option.hasDefaultValue() && type != Map.class) {
            String documented = row.group("default").strip().replace("`", "");
            Object parsed = OptionReader.of(Map.of(option.key(), documented), options).get(option);
            assertThat(parsed).as("default of %s", option.key()).isEqualTo(option.defaultValue());
        }
    }
}
