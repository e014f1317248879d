package dev.sluice.examples.runner;

import org.jspecify.annotations.Nullable;

/** A script failure, with the line number of the statement. */
public final class ScriptException extends Exception {
    private static final long serialVersionUID = 1L;

    ScriptException(int lineNumber, String message, @Nullable Throwable cause) {
        super("line " + lineNumber + ": " + message, cause);
    }
}
