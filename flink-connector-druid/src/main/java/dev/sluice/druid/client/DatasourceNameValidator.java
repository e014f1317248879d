package dev.sluice.druid.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;

/** Druid's rules for the name of a datasource. */
@Internal
public final class DatasourceNameValidator {
    /** A segment id has up to 85 more characters, and is limited to 255. */
    private static final int MAX_LENGTH = 170;

    private static final Pattern FORBIDDEN =
            Pattern.compile("\\A\\.|[/\\p{Cc}\\x{D800}-\\x{F8FF}\\x{FFF0}-\\x{10FFFF}]");

    private DatasourceNameValidator() {}

    /** Returns {@code name}, or throws an {@link IllegalArgumentException} that states the rule. */
    public static String validateName(String name) {
        // A name also becomes part of file names, whose limit is in bytes.
        if (name.isBlank() || name.getBytes(UTF_8).length > MAX_LENGTH) {
            throw new IllegalArgumentException(
                    "A datasource's name must not be blank, or longer than "
                            + MAX_LENGTH
                            + " bytes.");
        }
        if (FORBIDDEN.matcher(name).find()) {
            throw new IllegalArgumentException(
                    "A datasource's name must not start with a dot, or contain a slash, a control character or an emoji.");
        }
        return name;
    }
}
