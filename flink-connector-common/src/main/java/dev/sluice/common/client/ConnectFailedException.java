package dev.sluice.common.client;

import org.apache.flink.annotation.Internal;

/**
 * No server responded at an address. The message names the store, the address and its option.
 *
 * @see RetryPolicy#forInitialConnection
 */
@Internal
public final class ConnectFailedException extends RetriableException {
    private static final long serialVersionUID = 1L;

    public ConnectFailedException(String message) {
        super(message);
    }

    public ConnectFailedException(String message, Throwable cause) {
        super(message, cause);
    }
}
