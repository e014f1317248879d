package dev.sluice.druid.client;

import java.io.IOException;
import org.apache.flink.annotation.Internal;

/** A non-retriable error: Druid rejected a request, or its certificate is untrusted. */
@Internal
public final class DruidRequestException extends IOException {
    private static final long serialVersionUID = 1L;

    /** The status of a connection that ended without a response. */
    static final int NO_STATUS = 0;

    private final int status;

    DruidRequestException(int status, String message) {
        super(message);
        this.status = status;
    }

    public boolean isForbiddenOrNotFound() {
        return status == 403 || status == 404 || status == 405;
    }
}
