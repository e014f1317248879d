package dev.sluice.common.config;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;

/**
 * Text with {@code {column}} and {@code ${table_name}} placeholders. It is kept as tokens, because
 * each database quotes values differently. <code>{{</code> and <code>}}</code> are literal braces.
 */
@Internal
public final class Template {
    private static final Pattern TOKEN =
            Pattern.compile("\\{\\{|}}|\\$\\{([^{}]+)}|\\{([^{}]+)}|[{}]");

    /** The origin of a token's text. */
    public enum Kind {
        /** Literal text, which may contain the database's syntax. */
        TEXT,
        /** The value of a {@code ${...}} placeholder, which is data. */
        VARIABLE,
        /** The text between the braces of a column placeholder. */
        COLUMN
    }

    /** A literal or a placeholder. */
    public static final class Token {
        private final Kind kind;
        private final String text;

        public Token(Kind kind, String text) {
            this.kind = kind;
            this.text = text;
        }

        public Kind getKind() {
            return kind;
        }

        public String getText() {
            return text;
        }

        @Override
        public String toString() {
            return kind + "(" + text + ")";
        }
    }

    private final List<Token> tokens;

    public Template(List<Token> tokens) {
        this.tokens = List.copyOf(tokens);
    }

    public List<Token> getTokens() {
        return tokens;
    }

    /** Returns the text of each column placeholder, in order. */
    public List<String> getColumns() {
        return tokens.stream()
                .filter(token -> token.kind == Kind.COLUMN)
                .map(Token::getText)
                .collect(Collectors.toList());
    }

    /**
     * Returns the text before each column placeholder and after the last, with variables expanded.
     */
    public List<String> getLiterals() {
        List<String> literals = new ArrayList<>();
        StringBuilder literal = new StringBuilder();
        for (Token token : tokens) {
            if (token.kind == Kind.COLUMN) {
                literals.add(literal.toString());
                literal.setLength(0);
            } else {
                literal.append(token.text);
            }
        }
        literals.add(literal.toString());
        return literals;
    }

    public static Template parse(String template, TemplateVariables variables) {
        List<Token> tokens = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        Matcher matcher = TOKEN.matcher(template);
        int end = 0;
        while (matcher.find()) {
            text.append(template, end, matcher.start());
            end = matcher.end();
            if (matcher.group(1) != null) {
                flushText(text, tokens);
                tokens.add(new Token(Kind.VARIABLE, variables.resolve(matcher.group(1))));
            } else if (matcher.group(2) != null) {
                flushText(text, tokens);
                tokens.add(new Token(Kind.COLUMN, matcher.group(2).strip()));
            } else if (matcher.group().length() == 2) {
                text.append(matcher.group().charAt(0));
            } else {
                throw new IllegalArgumentException(
                        String.format(
                                "Unmatched brace at index %d of template '%s'. Write {column} for a column, or double a literal brace.",
                                matcher.start(), template));
            }
        }
        flushText(text.append(template, end, template.length()), tokens);
        return new Template(tokens);
    }

    /** Returns the template that expands to exactly {@code text}. */
    public static String escape(String text) {
        return text.replace("{", "{{").replace("}", "}}");
    }

    private static void flushText(StringBuilder text, List<Token> tokens) {
        if (text.length() > 0) {
            tokens.add(new Token(Kind.TEXT, text.toString()));
            text.setLength(0);
        }
    }
}
