package dev.sluice.druid.sink.writer;

import dev.sluice.druid.converter.DruidRow;
import dev.sluice.druid.sink.DruidSinkConfig;
import dev.sluice.druid.sink.IngestionMode;
import dev.sluice.druid.sink.committable.DruidWriteResult;
import dev.sluice.druid.sink.storage.PendingDirectory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.data.RowData;

/** Creates write results without a job. */
public final class WriterFixtures {
    private WriterFixtures() {}

    public static List<DruidWriteResult> createResults(
            DruidSinkConfig config, List<? extends RowData> rows) throws IOException {
        PendingDirectory files =
                config.getPendingDirectory() == null
                        ? null
                        : new PendingDirectory(config.getPendingDirectory());
        ChunkBuffer buffer =
                config.getIngestionMode() == IngestionMode.SEGMENTS
                        ? new SegmentChunkBuffer(
                                config,
                                files,
                                config.getConnectionConfig().connect().getCoordinator())
                        : new JsonChunkBuffer(config, files);
        DruidRow row = config.getSchemaConfig().createRow();
        List<DruidWriteResult> results = new ArrayList<>();
        for (RowData input : rows) {
            row.copyFrom(input);
            results.addAll(buffer.addRow(row));
        }
        results.addAll(buffer.flush());
        return results;
    }
}
