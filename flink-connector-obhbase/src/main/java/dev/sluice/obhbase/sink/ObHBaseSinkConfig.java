package dev.sluice.obhbase.sink;

import dev.sluice.common.sink.writer.WriterConfig;
import dev.sluice.obhbase.client.ConnectionFactory;
import dev.sluice.obhbase.converter.MutationConverter;
import java.io.Serializable;
import org.apache.flink.annotation.Internal;

/** The validated sink options. */
@Internal
public final class ObHBaseSinkConfig implements Serializable {
    private static final long serialVersionUID = 1L;

    private final ConnectionFactory connectionFactory;
    private final String table;
    private final MutationConverter converter;
    private final WriterConfig writerConfig;

    public ObHBaseSinkConfig(
            ConnectionFactory connectionFactory,
            String table,
            MutationConverter converter,
            WriterConfig writerConfig) {
        this.connectionFactory = connectionFactory;
        this.table = table;
        this.converter = converter;
        this.writerConfig = writerConfig;
    }

    public ConnectionFactory getConnectionFactory() {
        return connectionFactory;
    }

    public String getTable() {
        return table;
    }

    public MutationConverter getConverter() {
        return converter;
    }

    public WriterConfig getWriterConfig() {
        return writerConfig;
    }
}
