package dev.sluice.iotdb.client;

import java.io.IOException;
import org.apache.flink.annotation.Internal;

/** A non-retriable error status from the server. */
@Internal
public final class IoTDBServerException extends IOException {
    public static final int NO_DATABASE = 500;

    public static final int SEMANTIC_ERROR = 701;
    public static final int NO_PERMISSION = 803;

    private static final long serialVersionUID = 1L;

    private static final int NO_TABLE = 550;

    private final int code;

    IoTDBServerException(int code, String message) {
        super(message);
        this.code = code;
    }

    public int getCode() {
        return code;
    }

    public boolean isMissingTable() {
        return code == NO_TABLE || code == NO_DATABASE;
    }
}
