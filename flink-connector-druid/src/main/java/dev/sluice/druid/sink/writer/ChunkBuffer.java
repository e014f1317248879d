package dev.sluice.druid.sink.writer;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.druid.converter.DruidRow;
import dev.sluice.druid.sink.committable.DruidWriteResult;
import java.io.IOException;
import java.util.List;

/** A writer's buffered rows. All datasources share one size limit. */
interface ChunkBuffer {
    /**
     * Copies {@code row}, and returns the results of any flush that this caused.
     *
     * @throws InvalidRowException before the buffer is modified
     */
    List<DruidWriteResult> addRow(DruidRow row) throws IOException;

    List<DruidWriteResult> flush() throws IOException;

    long getSizeInBytes();
}
