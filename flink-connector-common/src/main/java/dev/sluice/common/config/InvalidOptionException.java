package dev.sluice.common.config;

import org.apache.flink.annotation.Internal;

/** An invalid option, column or type, detected before the job starts. */
@Internal
public final class InvalidOptionException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    public InvalidOptionException(String message) {
        super(message);
    }
}
