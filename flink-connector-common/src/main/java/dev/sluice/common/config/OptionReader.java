package dev.sluice.common.config;

import dev.sluice.common.client.Endpoint;
import dev.sluice.common.client.Secret;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.description.HtmlFormatter;

/** The options of one table or builder, validated against those that the connector declares. */
@Internal
public final class OptionReader {
    private static final Pattern SECRET_IN_URL =
            Pattern.compile("(?i)[^\\s/:@]:(?!//)\\S*@|[?&;]\\w*(password|pwd|token|secret)=");
    private static final Pattern ADDRESS_KEY = Pattern.compile("(?i)(urls?|address)$");
    private static final Pattern SECRET_KEY =
            Pattern.compile("(?i)password|pwd|secret|token|api-?key");
    private static final String MASK = "******";

    private final Map<String, String> values;

    /** The key as the user wrote it, which may be a fallback key, by canonical key. */
    private final Map<String, String> writtenKeys;

    private OptionReader(Map<String, String> values, Map<String, String> writtenKeys) {
        this.values = values;
        this.writtenKeys = writtenKeys;
    }

    /**
     * Rejects unknown keys and secrets in URLs. An option of map type also matches every key that
     * starts with its own key and a dot.
     */
    public static OptionReader of(
            Map<String, String> rawOptions, Collection<ConfigOption<?>> knownOptions) {
        return of(rawOptions, knownOptions, Map.of());
    }

    /** As {@link #of(Map, Collection)}; {@code hints} has the fix for specific unknown keys. */
    public static OptionReader of(
            Map<String, String> rawOptions,
            Collection<ConfigOption<?>> knownOptions,
            Map<String, String> hints) {
        rawOptions.forEach((key, value) -> {
            if (ADDRESS_KEY.matcher(key).find() && SECRET_IN_URL.matcher(value).find()) {
                throw new InvalidOptionException(
                        "Option '"
                                + key
                                + "' holds credentials inside a URL, where Flink would"
                                + " show them in plans and logs. Move them to 'username' and 'password'.");
            }
        });
        Map<String, String> values = new TreeMap<>();
        Map<String, String> writtenKeys = new HashMap<>();
        rawOptions.forEach((key, value) -> {
            String name =
                    OptionKeys.findCanonicalKey(key.strip(), knownOptions)
                            .orElseThrow(() ->
                                    OptionKeys.createUnknownKeyException(
                                            key.strip(), knownOptions, hints));
            writtenKeys.put(name, key.strip());
            String previousValue = values.put(name, value);
            if (previousValue != null && !previousValue.equals(value)) {
                throw new InvalidOptionException(
                        "Option '"
                                + name
                                + "' is set twice, under two of its names and"
                                + " with different values. Keep one.");
            }
        });
        return new OptionReader(values, writtenKeys);
    }

    /** Returns whether the option with this key holds a secret, rather than the path of one. */
    public static boolean isSecretKey(String key) {
        return SECRET_KEY.matcher(key).find() && !key.endsWith(CommonOptions.FILE_SUFFIX);
    }

    public boolean has(ConfigOption<?> option) {
        return values.containsKey(option.key());
    }

    /** Returns the value or the default, and rejects an option that has neither. */
    public <T> T get(ConfigOption<T> option) {
        T value = find(option).orElse(option.defaultValue());
        if (value == null) {
            throw new InvalidOptionException(
                    "Option '" + option.key() + "' is required. " + describe(option));
        }
        return value;
    }

    /** Returns the configured value, stripped of surrounding whitespace. */
    public <T> Optional<T> find(ConfigOption<T> option) {
        String text = values.get(option.key());
        if (text == null) {
            return Optional.empty();
        }
        if (text.isBlank()) {
            throw createInvalidValueException(
                    option, "The value is empty. Set a value, or remove the option.");
        }
        try {
            return Configuration.fromMap(Map.of(option.key(), text.strip())).getOptional(option);
        } catch (IllegalArgumentException e) {
            throw createInvalidValueException(option, describeExpectedFormat(option, e));
        }
    }

    /** Returns the unmodified text, for values in which whitespace or emptiness is significant. */
    public Optional<String> getRawValue(ConfigOption<String> option) {
        return Optional.ofNullable(values.get(option.key()));
    }

    /** Applies a parser whose {@link IllegalArgumentException} says how to fix the value. */
    public <R> Optional<R> parse(ConfigOption<String> option, Function<String, R> parser) {
        Optional<String> text = find(option);
        try {
            return text.map(parser);
        } catch (IllegalArgumentException e) {
            throw createInvalidValueException(option, String.valueOf(e.getMessage()));
        }
    }

    public int getIntAtLeast(ConfigOption<Integer> option, int min) {
        int value = get(option);
        if (value < min) {
            throw createInvalidValueException(option, "The value must be at least " + min + ".");
        }
        return value;
    }

    public long getBytesAtMost(ConfigOption<MemorySize> option, MemorySize max) {
        long bytes = get(option).getBytes();
        if (bytes < 1 || bytes > max.getBytes()) {
            throw createInvalidValueException(
                    option, "The value must be between 1 byte and " + max + ".");
        }
        return bytes;
    }

    public Optional<List<String>> findList(ConfigOption<String> option) {
        return parse(option, ListParser::split);
    }

    public List<Endpoint> getEndpoints(ConfigOption<String> option, int defaultPort) {
        get(option);
        return parse(
                        option,
                        text ->
                                ListParser.split(text).stream()
                                        .map(address -> Endpoint.parse(address, defaultPort))
                                        .distinct()
                                        .collect(Collectors.toUnmodifiableList()))
                .orElseThrow();
    }

    /** Returns the entries below an option of map type, without its key prefix. */
    public Map<String, String> getPrefixedEntries(ConfigOption<Map<String, String>> option) {
        String prefix = option.key() + ".";
        Map<String, String> entries = new TreeMap<>(find(option).orElse(Map.of()));
        values.forEach((key, value) -> {
            if (key.startsWith(prefix)) {
                entries.put(key.substring(prefix.length()), value);
            }
        });
        return entries;
    }

    public Optional<Secret> findSecret(
            ConfigOption<String> valueOption, ConfigOption<String> fileOption) {
        checkMutuallyExclusive(valueOption, fileOption);
        return getRawValue(valueOption)
                .map(Secret::of)
                .or(() -> find(fileOption).map(Secret::inFile));
    }

    public void checkMutuallyExclusive(ConfigOption<?> first, ConfigOption<?> second) {
        if (has(first) && has(second)) {
            throw new InvalidOptionException(
                    "Options '"
                            + getWrittenKey(first)
                            + "' and '"
                            + getWrittenKey(second)
                            + "' exclude each other. Keep one.");
        }
    }

    /** Rejects an option that would have no effect; {@code condition} completes "applies only". */
    public void checkNotSet(ConfigOption<?> option, String condition) {
        if (has(option)) {
            throw createInvalidValueException(option, "The option applies only " + condition + ".");
        }
    }

    public InvalidOptionException createInvalidValueException(ConfigOption<?> option, String fix) {
        String key = option.key();
        String value =
                SECRET_KEY.matcher(key).find()
                        ? MASK
                        : values.getOrDefault(key, String.valueOf(option.defaultValue()));
        return new InvalidOptionException(
                String.format("Invalid option '%s' = '%s'. %s", getWrittenKey(option), value, fix));
    }

    private String getWrittenKey(ConfigOption<?> option) {
        return writtenKeys.getOrDefault(option.key(), option.key());
    }

    private static String describe(ConfigOption<?> option) {
        return new HtmlFormatter()
                .format(option.description())
                .replace("&lt;", "<")
                .replace("&gt;", ">");
    }

    private static String describeExpectedFormat(
            ConfigOption<?> option, IllegalArgumentException failure) {
        Object example = option.defaultValue();
        if (example instanceof Duration) {
            return "Write a duration such as 500 ms, 10 s or 2 min.";
        }
        if (example instanceof MemorySize) {
            return "Write a size such as 512 kb or 16 mb.";
        }
        if (example instanceof Enum) {
            return "Choose one of "
                    + Arrays.toString(((Enum<?>) example).getDeclaringClass().getEnumConstants())
                            .toLowerCase(Locale.ROOT)
                    + ".";
        }
        Throwable cause = failure.getCause() == null ? failure : failure.getCause();
        return cause instanceof NumberFormatException
                ? "Write an integer, in digits only."
                : String.valueOf(cause.getMessage());
    }
}
