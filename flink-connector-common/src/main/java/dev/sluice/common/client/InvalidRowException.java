package dev.sluice.common.client;

import java.io.IOException;
import org.apache.flink.annotation.Internal;

/**
 * A row cannot be stored, and no retry changes that; {@code sink.on-error} applies. Thrown for a
 * batch, it means that at least one of its rows is invalid.
 */
@Internal
public final class InvalidRowException extends IOException {
    private static final long serialVersionUID = 1L;

    private final boolean schemaMismatch;

    public InvalidRowException(String reason) {
        this(reason, false);
    }

    private InvalidRowException(String reason, boolean schemaMismatch) {
        super(reason);
        this.schemaMismatch = schemaMismatch;
    }

    /** For a declaration that contradicts the stored schema, which probably affects every row. */
    public static InvalidRowException forSchemaMismatch(String reason) {
        return new InvalidRowException(reason, true);
    }

    public boolean isSchemaMismatch() {
        return schemaMismatch;
    }
}
