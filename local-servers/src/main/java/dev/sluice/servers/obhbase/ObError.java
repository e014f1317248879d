package dev.sluice.servers.obhbase;

/** The fake server's errors, with OceanBase's codes. */
public enum ObError {
    NOT_SUPPORTED(-4007),
    TIMEOUT(-4012),
    UNEXPECTED(-4016),
    TENANT_OUT_OF_MEMORY(-4030),
    NOT_MASTER(-4038),
    PASSWORD_WRONG(-4043),
    TABLE_NOT_EXIST(-5019),
    TABLEGROUP_NOT_EXIST(-5151),
    BAD_DATABASE(-5154),
    DATA_TOO_LONG(-5167),
    SESSION_NOT_EXIST(-10524);

    final int code;

    ObError(int code) {
        this.code = code;
    }

    RequestException toException() {
        return new RequestException(this);
    }

    /** Ends a request with an error. */
    static final class RequestException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        final ObError error;

        private RequestException(ObError error) {
            super(error.name(), null, false, false);
            this.error = error;
        }
    }
}
