package dev.sluice.obhbase.source;

import dev.sluice.obhbase.client.ConnectionFactory;
import dev.sluice.obhbase.client.KeyRange;
import dev.sluice.obhbase.converter.ResultConverter;
import java.io.Serializable;
import java.util.List;
import org.apache.flink.annotation.Internal;

/** The validated scan options, with the pushed-down projection and key ranges. */
@Internal
public final class ObHBaseSourceConfig implements Serializable {
    private static final long serialVersionUID = 1L;

    private final ConnectionFactory connectionFactory;
    private final String table;
    final ResultConverter converter;
    final KeyRange[] ranges;
    final byte[][] splitKeys;
    final int fetchSize;

    public ObHBaseSourceConfig(
            ConnectionFactory connectionFactory,
            String table,
            ResultConverter converter,
            List<KeyRange> ranges,
            byte[][] splitKeys,
            int fetchSize) {
        this.connectionFactory = connectionFactory;
        this.table = table;
        this.converter = converter;
        this.ranges = ranges.toArray(new KeyRange[0]);
        this.splitKeys = splitKeys;
        this.fetchSize = fetchSize;
    }

    public ConnectionFactory getConnectionFactory() {
        return connectionFactory;
    }

    public String getTable() {
        return table;
    }
}
