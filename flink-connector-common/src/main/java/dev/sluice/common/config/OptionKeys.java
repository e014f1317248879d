package dev.sluice.common.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.FallbackKey;

/** Matches the keys that users write to a connector's options. */
@Internal
public final class OptionKeys {
    private static final int MAX_EDIT_DISTANCE = 3;
    private static final int MIN_FRAGMENT_LENGTH = 3;
    private static final int MAX_SUGGESTION_COUNT = 4;

    private OptionKeys() {}

    /** Resolves fallback keys. An option of map type matches every key below its own. */
    public static Optional<String> findCanonicalKey(
            String key, Collection<ConfigOption<?>> knownOptions) {
        for (ConfigOption<?> option : knownOptions) {
            if (option.defaultValue() instanceof Map && key.startsWith(option.key() + ".")) {
                return Optional.of(key);
            }
            if (streamKeys(option).anyMatch(key::equals)) {
                return Optional.of(option.key());
            }
        }
        return Optional.empty();
    }

    static InvalidOptionException createUnknownKeyException(
            String key, Collection<ConfigOption<?>> knownOptions, Map<String, String> hints) {
        List<String> similarKeys = findSimilarKeys(key.toLowerCase(Locale.ROOT), knownOptions);
        String fix =
                similarKeys.isEmpty()
                        ? "Remove it, or see the option table in the connector's manual."
                        : "Did you mean '" + String.join("' or '", similarKeys) + "'?";
        return new InvalidOptionException(
                "Unknown option '" + key + "'. " + hints.getOrDefault(key, fix));
    }

    /** Returns the closest key if {@code key} looks misspelt, or else the keys that contain it. */
    private static List<String> findSimilarKeys(
            String key, Collection<ConfigOption<?>> knownOptions) {
        int maxDistance = Math.min(MAX_EDIT_DISTANCE, key.length() / 3);
        Optional<ConfigOption<?>> closest =
                knownOptions.stream()
                        .filter(option -> computeMinDistance(key, option) <= maxDistance)
                        .min(Comparator.comparingInt(option -> computeMinDistance(key, option)));
        if (closest.isPresent()) {
            return List.of(closest.get().key());
        }
        return knownOptions.stream()
                .map(ConfigOption::key)
                .filter(name -> key.length() >= MIN_FRAGMENT_LENGTH && name.contains(key))
                .sorted(Comparator.comparingInt(String::length))
                .limit(MAX_SUGGESTION_COUNT)
                .collect(Collectors.toList());
    }

    private static Stream<String> streamKeys(ConfigOption<?> option) {
        return Stream.concat(
                Stream.of(option.key()),
                StreamSupport.stream(option.fallbackKeys().spliterator(), false)
                        .map(FallbackKey::getKey));
    }

    private static int computeMinDistance(String key, ConfigOption<?> option) {
        return streamKeys(option)
                .mapToInt(name -> computeEditDistance(key, name.toLowerCase(Locale.ROOT)))
                .min()
                .orElseThrow();
    }

    private static int computeEditDistance(String a, String b) {
        int[] previous = IntStream.rangeClosed(0, b.length()).toArray();
        for (int i = 1; i <= a.length(); i++) {
            int[] current = new int[b.length() + 1];
            current[0] = i;
            for (int j = 1; j <= b.length(); j++) {
                int replace = previous[j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                current[j] = Math.min(replace, Math.min(previous[j], current[j - 1]) + 1);
            }
            previous = current;
        }
        return previous[b.length()];
    }
}
