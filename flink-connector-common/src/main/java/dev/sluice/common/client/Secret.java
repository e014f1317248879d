package dev.sluice.common.client;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;

/** A password or token, given as a value or as a file that is read where the secret is used. */
@Internal
public final class Secret implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final Pattern BOM_OR_TRAILING_LINE_BREAKS =
            Pattern.compile("\\A\\x{FEFF}|\\R+\\z");

    private final String valueOrPath;
    private final boolean inFile;

    private Secret(String valueOrPath, boolean inFile) {
        this.valueOrPath = valueOrPath;
        this.inFile = inFile;
    }

    public static Secret of(String value) {
        return new Secret(value, false);
    }

    public static Secret inFile(String path) {
        return new Secret(path, true);
    }

    /** Reads the file on each call, so that a reconnect uses a rotated secret. */
    public String getValue() throws IOException {
        if (!inFile) {
            return valueOrPath;
        }
        try {
            return BOM_OR_TRAILING_LINE_BREAKS
                    .matcher(Files.readString(Path.of(valueOrPath)))
                    .replaceAll("");
        } catch (IOException e) {
            throw new IOException(
                    String.format(
                            "Cannot read the secret file %s (%s). The file must be UTF-8 text, and"
                                    + " readable on every machine of the Flink cluster.",
                            valueOrPath, e.getClass().getSimpleName()));
        }
    }

    @Override
    public String toString() {
        return "******";
    }
}
