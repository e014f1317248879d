package dev.sluice.common.sink;

import dev.sluice.common.OnError;
import dev.sluice.common.config.OptionReader;
import dev.sluice.common.config.SinkOptions;
import java.io.IOException;
import java.io.Serializable;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/** The validated values of {@code sink.on-error} and {@code sink.dead-letter-path}. */
@Internal
public final class InvalidRowConfig implements Serializable {
    private static final long serialVersionUID = 1L;

    private final OnError onError;
    private final @Nullable Path deadLetterDirectory;

    public InvalidRowConfig(OptionReader options) {
        this.onError = options.get(SinkOptions.ON_ERROR);
        if (onError == OnError.FAIL) {
            options.checkNotSet(SinkOptions.DEAD_LETTER_PATH, "with 'sink.on-error' = 'skip'");
        }
        this.deadLetterDirectory =
                options.parse(SinkOptions.DEAD_LETTER_PATH, Path::new).orElse(null);
    }

    /**
     * Fails immediately, not at the first invalid row, if the dead-letter directory cannot be
     * created.
     */
    public InvalidRowHandler createHandler(SinkMetrics metrics) throws IOException {
        return new InvalidRowHandler(
                onError,
                deadLetterDirectory == null ? null : new DeadLetterWriter(deadLetterDirectory),
                metrics);
    }
}
