package dev.sluice.common.config;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;

/** Parses {@code a, b}, {@code a;b} and {@code ["a","b"]} to the same list. */
@Internal
public final class ListParser {
    private static final Pattern BRACKETED =
            Pattern.compile("(?s)\\[(?![\\p{XDigit}]*:[\\p{XDigit}]*:)(.*)]");
    private static final Pattern ITEM =
            Pattern.compile(
                    "\\G\\s*(?:\"([^\"]*)\"|'([^']*)'|`([^`]*)`|([^,;\"'`][^,;]*?)?)\\s*(?:[,;]|\\z)");

    private static final Pattern ITEM_NEEDING_QUOTES = Pattern.compile("[,;]|^[\\s\"'`\\[]|\\s$");

    private ListParser() {}

    /** Joins items so that {@link #split} returns them unchanged. */
    public static String join(String... items) {
        return Arrays.stream(items)
                .map(item -> ITEM_NEEDING_QUOTES.matcher(item).find() ? quote(item) : item)
                .collect(Collectors.joining(","));
    }

    private static String quote(String item) {
        return item.contains("`") ? '"' + item + '"' : '`' + item + '`';
    }

    /** An item in quotes or backticks may contain a separator. Empty items are dropped. */
    public static List<String> split(String text) {
        Matcher bracketed = BRACKETED.matcher(text.strip());
        String body = bracketed.matches() ? bracketed.group(1) : text.strip();
        List<String> items = new ArrayList<>();
        Matcher item = ITEM.matcher(body);
        for (int end = 0; end < body.length(); end = item.end()) {
            if (!item.find()) {
                throw new IllegalArgumentException("A quote in the list is not closed.");
            }
            for (int group = 1; group <= item.groupCount(); group++) {
                if (item.group(group) != null && !item.group(group).isBlank()) {
                    items.add(item.group(group));
                }
            }
        }
        if (items.isEmpty()) {
            throw new IllegalArgumentException("List at least one item, such as 'a,b'.");
        }
        return List.copyOf(items);
    }
}
