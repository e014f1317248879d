package dev.sluice.examples.runner;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One statement of a script, without comments and the trailing semicolon.
 *
 * @param lineNumber the script line on which the statement starts
 */
record SqlStatement(String sql, int lineNumber) {
    private static final Pattern TOKEN =
            Pattern.compile(
                    "(?s)(?<comment>--[^\\n]*+|/\\*(?!\\+).*?\\*/|\\A\\x{FEFF})|'[^']*+'|`[^`]*+`|(?<open>['`])|(?<end>;|\\z)|.");
    private static final Pattern UNTERMINATED_STATEMENT_SET =
            Pattern.compile("(?is)(EXECUTE|EXPLAIN)\\s+STATEMENT\\s+SET\\b.*(?<!\\bEND)");

    private static final Pattern TRAILING_LIMIT =
            Pattern.compile("(?is)(?!.*\\bORDER\\s+BY\\b).*\\bLIMIT\\s+(\\d{1,18})");

    static List<SqlStatement> parse(String script) throws ScriptException {
        List<SqlStatement> statements = new ArrayList<>();
        StringBuilder sql = new StringBuilder();
        int lineNumber = 1;
        int firstLineNumber = 1;
        for (Matcher token = TOKEN.matcher(script.replaceAll("\\r\\n?", "\n")); token.find(); ) {
            String text = token.group("comment") == null ? token.group() : " ";
            if (token.group("open") != null) {
                throw new ScriptException(
                        lineNumber, "The quote " + text + " is not closed.", null);
            }
            if (token.group("end") != null
                    && (text.isEmpty()
                            || !UNTERMINATED_STATEMENT_SET
                                    .matcher(sql.toString().strip())
                                    .matches())) {
                if (!sql.isEmpty()) {
                    statements.add(new SqlStatement(sql.toString().strip(), firstLineNumber));
                }
                sql.setLength(0);
            } else if (!sql.isEmpty() || !text.isBlank()) {
                firstLineNumber = sql.isEmpty() ? lineNumber : firstLineNumber;
                sql.append(text);
            }
            lineNumber +=
                    (int) token.group().chars().filter(character -> character == '\n').count();
        }
        return statements;
    }

    /** Returns the first keyword, in upper case. */
    String getFirstKeyword() {
        return sql.split("\\W", 2)[0].toUpperCase(Locale.ROOT);
    }

    /** Returns the trailing LIMIT of a query without ORDER BY, or {@code Long.MAX_VALUE}. */
    long getLimit() {
        Matcher limit = TRAILING_LIMIT.matcher(sql);
        return limit.matches() ? Long.parseLong(limit.group(1)) : Long.MAX_VALUE;
    }

    /** Returns the first line without its options or values, which may contain secrets. */
    String getSummary() {
        return sql.lines().findFirst().orElse("").replaceFirst("(?i)\\s+(WITH|VALUES)\\b.*", "");
    }
}
