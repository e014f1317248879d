package dev.sluice.iotdb.source.statement;

import dev.sluice.iotdb.client.Precision;
import dev.sluice.iotdb.schema.TimeRange;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The text of {@code scan.query}, parsed only as far as needed to add a time range. */
@Internal
public final class ParsedQuery implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final Pattern TOKEN =
            Pattern.compile(
                    "(?s)(?<comment>--[^\\n]*+|/\\*.*?\\*/)|'[^']*+'|\"[^\"]*+\"|`[^`]*+`(?<quotedCall>\\s*+\\()?|(?<open>['\"`])"
                            + "|(?<word>(?<![.\\p{L}\\w])[\\p{L}\\w]++(?!\\.))(?<call>\\s*+\\()?|(?<end>;)");

    /** With any of these, the rows of a time range depend on the rows outside it. */
    private static final Set<String> UNSPLITTABLE_KEYWORDS =
            Set.of(
                    "LAST",
                    "DISTINCT",
                    "GROUP",
                    "HAVING",
                    "FILL",
                    "LIMIT",
                    "OFFSET",
                    "SLIMIT",
                    "SOFFSET",
                    "ORDER",
                    "DISABLE",
                    "WITHOUT");

    /** Keywords that may precede a parenthesis, and scalar functions. */
    private static final Set<String> ROW_WISE =
            Set.of(
                    "SELECT",
                    "WHERE",
                    "AND",
                    "OR",
                    "NOT",
                    "IN",
                    "BETWEEN",
                    "CASE",
                    "WHEN",
                    "THEN",
                    "ELSE",
                    "CAST",
                    "ABS",
                    "SIGN",
                    "CEIL",
                    "FLOOR",
                    "ROUND",
                    "EXP",
                    "LN",
                    "LOG10",
                    "SQRT",
                    "SIN",
                    "COS",
                    "TAN",
                    "REPLACE",
                    "SUBSTRING",
                    "UPPER",
                    "LOWER",
                    "TRIM");

    private static final Set<String> READ_KEYWORDS =
            Set.of("SELECT", "WITH", "SHOW", "COUNT", "DESC", "DESCRIBE");

    /** One path of a FROM clause, and the comma after it. */
    private static final Pattern FROM_PATH =
            Pattern.compile("(?i)\\G\\s*+(root(?:\\.(?:(?:`[^`]*+`)++|[^\\s.,`]++))*+)\\s*+,?");

    private final String text;
    private final boolean treeSelect;
    private @Nullable String unsplittableClause;
    private int fromIndex = -1;
    private int whereIndex = -1;
    private int alignIndex = -1;

    /** Throws an {@link IllegalArgumentException} if {@code sql} is not a single query. */
    public ParsedQuery(String sql, boolean treeModel) {
        this.text = stripCommentsAndSemicolon(sql);
        Matcher token = TOKEN.matcher(text);
        String first = null;
        while (token.find()) {
            if (token.group("word") != null) {
                String word = token.group("word").toUpperCase(Locale.ROOT);
                first = first == null ? word : first;
                processWord(word, token.start(), token.group("call") != null);
            } else if (token.group("quotedCall") != null) {
                unsplittableClause = "a user-defined function";
            }
        }
        if (first == null || !READ_KEYWORDS.contains(first)) {
            throw new IllegalArgumentException("Write one SELECT statement in IoTDB's SQL.");
        }
        this.treeSelect = treeModel && first.equals("SELECT") && fromIndex >= 0;
        if (!treeSelect) {
            unsplittableClause = treeModel ? first : "the table model";
        }
    }

    /** Returns the clause that prevents splitting by time, if any. */
    public Optional<String> findUnsplittableClause() {
        return Optional.ofNullable(unsplittableClause);
    }

    /** Returns the FROM paths of a tree-model SELECT, and none for any other statement. */
    List<String> getFromPaths() {
        return treeSelect
                ? FROM_PATH
                        .matcher(text.substring(fromIndex + "FROM".length()))
                        .results()
                        .map(path -> path.group(1))
                        .collect(Collectors.toList())
                : List.of();
    }

    boolean alignsByDevice() {
        return alignIndex >= 0;
    }

    String formatForRange(TimeRange range, Precision server) {
        List<String> conditions = range.formatConditions("time", server);
        if (conditions.isEmpty()) {
            return text;
        }
        int end = alignIndex < 0 ? text.length() : alignIndex;
        if (whereIndex >= 0) {
            conditions.add("(" + text.substring(whereIndex + "WHERE".length(), end).strip() + ")");
        }
        return (text.substring(0, getEndOfFrom()).strip()
                        + " WHERE "
                        + String.join(" AND ", conditions)
                        + " "
                        + text.substring(end))
                .strip();
    }

    /** Returns a query for the first and last timestamps of the series in the FROM clause. */
    String formatTimeExtentQuery() {
        return "SELECT min_time(**), max_time(**) "
                + text.substring(fromIndex, getEndOfFrom()).strip()
                + " GROUP BY LEVEL = 0";
    }

    @Override
    public String toString() {
        return text;
    }

    private int getEndOfFrom() {
        return whereIndex >= 0 ? whereIndex : alignIndex >= 0 ? alignIndex : text.length();
    }

    private void processWord(String word, int index, boolean call) {
        if (word.equals("INTO")) {
            throw new IllegalArgumentException(
                    "A scan only reads. Remove INTO, and write with a Flink INSERT.");
        } else if (word.equals("FROM") && !call) {
            fromIndex = whereIndex < 0 ? index : fromIndex;
        } else if (word.equals("WHERE")) {
            whereIndex = index;
        } else if (word.equals("ALIGN") && fromIndex >= 0) {
            alignIndex = index;
        } else if (unsplittableClause == null
                && (UNSPLITTABLE_KEYWORDS.contains(word) || (call && !ROW_WISE.contains(word)))) {
            unsplittableClause = word;
        }
    }

    private static String stripCommentsAndSemicolon(String sql) {
        String stripped =
                TOKEN.matcher(sql)
                        .replaceAll(token ->
                                token.group().startsWith("--") || token.group().startsWith("/*")
                                        ? " "
                                        : Matcher.quoteReplacement(token.group()))
                        .replaceFirst("[;\\s]+\\z", "")
                        .strip();
        for (Matcher token = TOKEN.matcher(stripped); token.find(); ) {
            if (token.group("open") != null) {
                throw new IllegalArgumentException("A quote in the query is not closed.");
            }
            if (token.group("end") != null) {
                throw new IllegalArgumentException("Write one statement only.");
            }
        }
        return stripped;
    }
}
