package dev.sluice.iotdb.source.bounded;

import dev.sluice.common.source.enumerator.EnumeratorState;
import dev.sluice.common.source.enumerator.SplitDiscoverer;
import dev.sluice.iotdb.client.Connection;
import dev.sluice.iotdb.source.split.IoTDBSplit;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.annotation.Internal;

/** Discovers the splits of each scan, over a connection with that scan's options. */
@Internal
public final class IoTDBSplitDiscoverer implements SplitDiscoverer<IoTDBSplit> {
    private final List<AbstractScan> scans;

    public IoTDBSplitDiscoverer(BoundedSourceConfig<?> config) {
        this.scans = config.getScans();
    }

    @Override
    public EnumeratorState<IoTDBSplit> discoverSplits(String cursor, int parallelism)
            throws IOException {
        List<IoTDBSplit> splits = new ArrayList<>();
        String nextCursor = null;
        // Only a table scan returns a cursor, and it is always the source's only scan.
        for (AbstractScan scan : scans) {
            try (Connection connection = new Connection(scan.getConnection())) {
                EnumeratorState<IoTDBSplit> discovered =
                        scan.discoverSplits(connection.getSession(), cursor, parallelism);
                splits.addAll(discovered.getSplits());
                nextCursor = discovered.getCursor();
            }
        }
        return new EnumeratorState<>(splits, nextCursor);
    }
}
