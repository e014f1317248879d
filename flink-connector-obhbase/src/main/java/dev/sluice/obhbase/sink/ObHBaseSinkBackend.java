package dev.sluice.obhbase.sink;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.common.sink.writer.BatchSender;
import dev.sluice.common.sink.writer.SinkBackend;
import dev.sluice.obhbase.client.ObHBaseClient;
import dev.sluice.obhbase.client.RowKey;
import dev.sluice.obhbase.converter.MutationConverter;
import java.io.IOException;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;

/** Writes to one table, through a client that all worker threads share. */
@Internal
public final class ObHBaseSinkBackend implements SinkBackend<RowKey, MutationBatch> {
    private final ObHBaseClient client;
    private final MutationConverter converter;
    private final List<String> families;

    public ObHBaseSinkBackend(ObHBaseSinkConfig config) {
        this.client = new ObHBaseClient(config.getConnectionFactory(), config.getTable());
        this.converter = config.getConverter();
        this.families = converter.getFamilyNames();
    }

    @Override
    public void open() throws IOException {
        for (String family : families) {
            client.checkFamilyExists(family);
        }
    }

    @Override
    public RowKey extractKey(RowData row) throws InvalidRowException {
        return converter.extractKey(row);
    }

    @Override
    public MutationBatch createBatch() {
        return new MutationBatch(converter);
    }

    @Override
    public BatchSender<MutationBatch> createSender() {
        return new BatchSender<>() {
            // Per-family requests need no table group, and work on every release.
            @Override
            public void send(MutationBatch batch) throws IOException {
                for (int i = 0; i < families.size(); i++) {
                    String family = families.get(i);
                    MutationMerger merger = new MutationMerger(family, i, batch.getMutations());
                    client.write(family, merger.deletesBefore);
                    client.write(family, merger.puts);
                    client.write(family, merger.deletesAfter);
                }
            }

            @Override
            public void close() {
                // The backend owns the client.
            }
        };
    }

    @Override
    public void close() throws IOException {
        client.close();
    }
}
