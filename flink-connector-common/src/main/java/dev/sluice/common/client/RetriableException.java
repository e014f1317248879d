package dev.sluice.common.client;

import java.io.IOException;
import org.apache.flink.annotation.Internal;

/** A transient error, such as a broken connection or an overloaded or restarting server. */
@Internal
public class RetriableException extends IOException {
    private static final long serialVersionUID = 1L;

    public RetriableException(String message) {
        super(message);
    }

    public RetriableException(String message, Throwable cause) {
        super(message, cause);
    }
}
