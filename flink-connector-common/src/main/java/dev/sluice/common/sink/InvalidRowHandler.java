package dev.sluice.common.sink;

import dev.sluice.common.OnError;
import dev.sluice.common.client.InvalidRowException;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies an {@link InvalidRowConfig} for one writer. Thread-safe. */
@Internal
public final class InvalidRowHandler implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(InvalidRowHandler.class);
    private static final int MAX_SHOWN_VALUE_LENGTH = 80;
    private static final int MAX_SHOWN_COLUMNS = 20;

    private final OnError onError;
    private final @Nullable DeadLetterWriter deadLetters;
    private final SinkMetrics metrics;
    private long skippedRowCount;
    private boolean closed;

    InvalidRowHandler(
            OnError onError, @Nullable DeadLetterWriter deadLetters, SinkMetrics metrics) {
        this.onError = onError;
        this.deadLetters = deadLetters;
        this.metrics = metrics;
    }

    /** Returns if the row is to be skipped, and otherwise throws the error that fails the job. */
    public synchronized void reject(InvalidRowException error, Map<String, @Nullable Object> row)
            throws IOException {
        if (closed) {
            throw new IOException("The sink writer is closed.");
        }
        String reason = String.valueOf(error.getMessage());
        metrics.recordInvalidRow(onError == OnError.SKIP);
        if (onError == OnError.FAIL) {
            throw new IOException(
                    String.format(
                            "Cannot write the row %s: %s%s",
                            abbreviate(row),
                            reason,
                            error.isSchemaMismatch()
                                    ? ""
                                    : " Set 'sink.on-error' = 'skip' to drop such rows."));
        }
        if (deadLetters != null) {
            deadLetters.writeRow(reason, row);
        }
        // Logs only at powers of two, so that many invalid rows do not flood the log.
        if (Long.bitCount(++skippedRowCount) == 1) {
            LOG.warn("Skipped {} invalid rows so far. The latest: {}", skippedRowCount, reason);
        }
    }

    /** Makes the dead letters so far durable; a checkpoint must wait for this. */
    public synchronized void flush() throws IOException {
        if (deadLetters != null) {
            deadLetters.closeFile();
        }
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        flush();
    }

    private static String abbreviate(Map<String, @Nullable Object> row) {
        StringJoiner joiner =
                new StringJoiner(", ", "(", row.size() > MAX_SHOWN_COLUMNS ? ", ...)" : ")");
        row.entrySet().stream()
                .limit(MAX_SHOWN_COLUMNS)
                .forEach(column ->
                        joiner.add(column.getKey() + "=" + abbreviateValue(column.getValue())));
        return joiner.toString();
    }

    private static String abbreviateValue(@Nullable Object value) {
        String text =
                value instanceof byte[]
                        ? ((byte[]) value).length + " bytes"
                        : String.valueOf(value);
        return text.length() > MAX_SHOWN_VALUE_LENGTH
                ? text.substring(0, MAX_SHOWN_VALUE_LENGTH) + "..."
                : text;
    }
}
