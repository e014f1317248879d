package dev.sluice.common.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class TemplateTest {
    private static final TemplateVariables VARIABLES = TemplateVariables.of("db", "{t}");

    @Test
    void testTokenKinds() {
        assertThat(
                        Template.parse("a{{${table_name}.{ id:text }${other:x:y}", VARIABLES)
                                .getTokens())
                .hasToString("[TEXT(a{), VARIABLE({t}), TEXT(.), COLUMN(id:text), VARIABLE(x:y)]");
    }

    @Test
    void testEscapedTextIsLiteral() {
        Random random = new Random(1);
        for (int i = 0; i < 5_000; i++) {
            String text =
                    random.ints(1 + random.nextInt(6), 0, 4)
                            .mapToObj(at -> "a${}".substring(at, at + 1))
                            .collect(Collectors.joining());

            assertThat(Template.parse(Template.escape(text), VARIABLES).getTokens())
                    .hasToString("[TEXT(" + text + ")]");
        }
    }

    @Test
    void testUnknownVariableAndUnmatchedBraceAreRejected() {
        assertThatThrownBy(() -> Template.parse("${schema_name}", VARIABLES))
                .hasMessageContaining("${schema_name} has no value");
        assertThatThrownBy(() -> Template.parse("a{b", VARIABLES))
                .hasMessageContaining("Unmatched brace at index 1 of template 'a{b'");
    }

    @Test
    void testLiteralsSurroundTheColumns() {
        Template template = Template.parse("{a}_${database_name}_{b}{c}.", VARIABLES);

        assertThat(template.getColumns()).containsExactly("a", "b", "c");
        assertThat(template.getLiterals()).containsExactly("", "_db_", "", ".");
    }
}
