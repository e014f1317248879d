package dev.sluice.it.upgrade;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.flink.table.functions.ScalarFunction;

/**
 * Keeps a bounded source in mid-split while the generator takes a savepoint, and tells the rows of
 * that run from those of the restored run. It must be chained to the source.
 */
public final class ScanThrottle extends ScalarFunction {
    static final long SAVEPOINT_RUN = 1;
    static final long RESTORED_RUN = 2;

    /** A subdirectory of the work directory that only the generator creates. */
    static final String MARKER_DIRECTORY = "throttled-subtasks";

    private static final long serialVersionUID = 1L;
    private static final int UNTHROTTLED_ROW_COUNT = 10;
    private static final Duration DELAY_PER_ROW = Duration.ofSeconds(1);

    private int rowCount;

    /** Returns the number of the run. Creates one marker file when the subtask starts to delay. */
    public long eval(String workDirectory) throws IOException, InterruptedException {
        Path markerDirectory = Path.of(workDirectory, MARKER_DIRECTORY);
        if (!Files.isDirectory(markerDirectory)) {
            return RESTORED_RUN;
        }
        rowCount++;
        if (rowCount == UNTHROTTLED_ROW_COUNT) {
            Files.createTempFile(markerDirectory, "subtask", "");
        } else if (rowCount > UNTHROTTLED_ROW_COUNT) {
            Thread.sleep(DELAY_PER_ROW);
        }
        return SAVEPOINT_RUN;
    }

    @Override
    public boolean isDeterministic() {
        return false;
    }
}
