package dev.sluice.obhbase;

import dev.sluice.obhbase.converter.MutationConverter.NullAction;
import org.apache.flink.annotation.PublicEvolving;

/** How a sink writes a NULL value. */
@PublicEvolving
public enum NullMode {
    /** Leaves the cell unchanged. */
    SKIP(NullAction.SKIP),
    /** Stores an empty value or, for a string in a ROW, the null literal. */
    EMPTY(NullAction.EMPTY),
    /** Deletes the cell. */
    DELETE(NullAction.DELETE);

    private final NullAction action;

    NullMode(NullAction action) {
        this.action = action;
    }

    NullAction getAction() {
        return action;
    }

    static NullMode parse(String text) {
        for (NullMode mode : values()) {
            if (mode.name().equalsIgnoreCase(text)) {
                return mode;
            }
        }
        throw new IllegalArgumentException("Choose skip, empty or delete.");
    }
}
