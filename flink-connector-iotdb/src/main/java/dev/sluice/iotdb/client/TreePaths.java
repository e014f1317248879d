package dev.sluice.iotdb.client;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;

/** Parses and formats tree-model paths. Levels are always stored unquoted. */
@Internal
public final class TreePaths {
    public static final String ROOT = "root";

    private static final Pattern LEVEL =
            Pattern.compile("\\G(?:`((?:[^`]++|``)*+)`|([^.]*+))(\\.|\\z)");
    private static final Pattern PLAIN = Pattern.compile("[A-Za-z_]\\w*");
    private static final Set<String> RESERVED = Set.of(ROOT, "time", "timestamp");

    private TreePaths() {}

    /** Splits {@code path} at each dot that is outside a backtick-quoted level. */
    public static List<String> split(String path) {
        if (path.indexOf('`') < 0) {
            return Arrays.asList(path.split("\\.", -1));
        }
        List<String> levels = new ArrayList<>();
        Matcher level = LEVEL.matcher(path);
        while (level.find()) {
            levels.add(level.group(1) == null ? level.group(2) : level.group(1).replace("``", "`"));
            if (level.group(3).isEmpty()) {
                break;
            }
        }
        return levels;
    }

    /** The inverse of {@link #split}. Quotes levels only where necessary. */
    public static String formatDisplayPath(List<String> levels) {
        String plain = String.join(".", levels);
        return split(plain).equals(levels)
                ? plain
                : levels.stream()
                        .map(level ->
                                level.contains(".") || level.startsWith("`") ? quote(level) : level)
                        .collect(Collectors.joining("."));
    }

    /** Quotes every level, since an unquoted one could be a SQL keyword. */
    public static String formatSqlPath(List<String> levels) {
        StringBuilder path = new StringBuilder(ROOT);
        levels.forEach(level -> path.append('.').append(quote(level)));
        return path.toString();
    }

    /** Formats a path for RPC requests and messages. */
    public static String formatRequestPath(List<String> levels) {
        StringBuilder path = new StringBuilder(ROOT);
        levels.forEach(level -> path.append('.').append(quoteIfNeeded(level)));
        return path.toString();
    }

    /** Returns the levels below root of a path from the server. */
    public static List<String> parseLevels(String path) {
        List<String> levels = split(path);
        return levels.subList(1, levels.size());
    }

    public static String quote(String level) {
        return "`" + level.replace("`", "``") + "`";
    }

    public static String quoteIfNeeded(String level) {
        return PLAIN.matcher(level).matches() ? level : quote(level);
    }

    /** Returns the error message if {@code level} is invalid in IoTDB, even when quoted. */
    public static Optional<String> validateLevel(String level) {
        if (level.isEmpty()) {
            return Optional.of("A level of an IoTDB path cannot be empty.");
        }
        return RESERVED.contains(level.toLowerCase(Locale.ROOT))
                ? Optional.of("IoTDB reserves the name '" + level + "', even in quotes.")
                : Optional.empty();
    }
}
