package dev.sluice.servers.flink;

/** A statement that the SQL gateway rejected, or whose job failed. */
public final class SqlStatementException extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final String CAUSE_PREFIX = "\nCaused by: ";

    private final String rootCause;

    SqlStatementException(String serverStackTrace) {
        super(parseRootCause(serverStackTrace), new IllegalStateException(serverStackTrace));
        this.rootCause = parseRootCause(serverStackTrace);
    }

    /** The class name and message of the root cause, which is all that the SQL client prints. */
    public String getRootCause() {
        return rootCause;
    }

    private static String parseRootCause(String stackTrace) {
        int index = stackTrace.lastIndexOf(CAUSE_PREFIX);
        String cause = index < 0 ? stackTrace : stackTrace.substring(index + CAUSE_PREFIX.length());
        return cause.split("\n\t(at |\\.\\.\\. \\d+ more)", 2)[0];
    }
}
