package dev.sluice.druid.client.model;

import org.apache.flink.annotation.Internal;

/** The status code and error message of a task. */
@Internal
public final class TaskStatus {
    private final String code;
    private final String error;

    public TaskStatus(String code, String error) {
        this.code = code;
        this.error = error;
    }

    public boolean isTerminal() {
        return isSuccess() || code.equals("FAILED");
    }

    public boolean isSuccess() {
        return code.equals("SUCCESS");
    }

    public String getErrorMessage() {
        return error;
    }
}
