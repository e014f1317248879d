package dev.sluice.druid.sink.writer;

import dev.sluice.druid.sink.committable.DruidWriteResult;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** Receives a writer's write results. */
interface ChunkHandler extends Closeable {
    void handleResults(List<DruidWriteResult> results) throws IOException;

    /** Blocks until every write result is committed, or ready for {@link #prepareCommit}. */
    void flush() throws IOException;

    /** Removes and returns the write results for the pre-commit operator. */
    List<DruidWriteResult> prepareCommit();
}
