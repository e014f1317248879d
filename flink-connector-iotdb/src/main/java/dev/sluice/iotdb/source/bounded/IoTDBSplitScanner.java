package dev.sluice.iotdb.source.bounded;

import static java.util.Objects.requireNonNull;

import dev.sluice.common.source.reader.Page;
import dev.sluice.common.source.reader.SplitScanner;
import dev.sluice.iotdb.client.Connection;
import dev.sluice.iotdb.source.split.IoTDBSplit;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Reads the splits of each scan, over a connection with that scan's options. */
@Internal
public final class IoTDBSplitScanner implements SplitScanner<IoTDBSplit> {
    private final BoundedSourceConfig<?> config;
    private final Map<String, Connection> connections = new HashMap<>();
    private AbstractScan.PageIterator pages = () -> null;
    private long readRowCount;

    public IoTDBSplitScanner(BoundedSourceConfig<?> config) {
        this.config = config;
        config.getScans()
                .forEach(scan ->
                        connections.put(scan.getName(), new Connection(scan.getConnection())));
    }

    @Override
    public void open(IoTDBSplit split) throws IOException {
        AbstractScan scan = config.getScan(split);
        Connection connection = requireNonNull(connections.get(scan.getName()));
        pages =
                readRowCount < scan.getLimit()
                        ? scan.openSplit(connection.getSession(), split)
                        : () -> null;
    }

    @Override
    public @Nullable Page<IoTDBSplit> fetchPage() throws IOException {
        Page<IoTDBSplit> page = pages.next();
        if (page != null) {
            readRowCount += page.getRowCount();
        }
        return page;
    }

    @Override
    public void close() {
        connections.values().forEach(Connection::close);
    }
}
