package dev.sluice.obhbase;

import java.util.Map;
import org.apache.flink.annotation.Internal;

/** Hints for keys of DataX's {@code obhbasewriter} that this connector does not support. */
@Internal
public final class DataXHints {
    private static final String REMOVE =
            "Remove it: this setting of DataX's obhbasewriter has no counterpart.";

    public static final Map<String, String> BY_KEY =
            Map.of(
                    "mode", REMOVE,
                    "walFlag", REMOVE,
                    "maxRetryCount", REMOVE,
                    "obhbaseClientWriteBuffer", REMOVE,
                    "obhbaseHtablePutWriteBufferCheck", REMOVE,
                    "rowkeyColumn", "Use 'rowkey', as in '{shop}_{id:text}'.",
                    "column", "Remove it, and name each column `family:qualifier`.");

    private DataXHints() {}
}
