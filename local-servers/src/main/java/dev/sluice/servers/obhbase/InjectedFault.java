package dev.sluice.servers.obhbase;

/** The fault of one request. */
public record InjectedFault(Kind kind, ObError error) {
    public static final InjectedFault NONE = new InjectedFault(Kind.NONE, ObError.UNEXPECTED);
    public static final InjectedFault NO_RESPONSE =
            new InjectedFault(Kind.NO_RESPONSE, ObError.UNEXPECTED);

    /** How the request fails. */
    public enum Kind {
        NONE,
        /** The request is not executed, and gets no response. */
        NO_RESPONSE,
        /** The request is rejected in the response's result code. */
        REJECT,
        /** A write is rejected in the response body, while the result code reports success. */
        REJECT_IN_BODY,
        /** The request takes effect, but the response reports an error. */
        FAIL_AFTER_RUNNING
    }
}
