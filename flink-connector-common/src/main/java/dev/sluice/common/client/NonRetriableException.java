package dev.sluice.common.client;

import java.io.IOException;
import org.apache.flink.annotation.Internal;

/**
 * An error that no retry can fix. It has no cause, since Flink's SQL client prints only the root
 * cause.
 */
@Internal
public final class NonRetriableException extends IOException {
    private static final long serialVersionUID = 1L;

    public NonRetriableException(String message) {
        super(message);
    }

    /** Keeps {@code original} in the stack trace as a suppressed exception. */
    public NonRetriableException(String message, Throwable original) {
        super(message);
        addSuppressed(original);
    }
}
