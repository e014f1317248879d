package dev.sluice.druid.sink;

import dev.sluice.common.client.RetryPolicy;
import dev.sluice.common.lineage.LineageVertices;
import dev.sluice.common.sink.InvalidRowConfig;
import dev.sluice.druid.client.DruidConnectionConfig;
import java.io.Serializable;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.lineage.LineageVertex;
import org.jspecify.annotations.Nullable;

/** The validated options and columns of a sink. */
@Internal
public final class DruidSinkConfig implements Serializable {
    private static final long serialVersionUID = 1L;

    private final DruidConnectionConfig connectionConfig;
    private final SchemaConfig schemaConfig;
    private final BufferConfig bufferConfig;
    private final CommitExecutorConfig executorConfig;
    private final IngestionMode ingestionMode;

    /** Stores uncommitted files; null in inline mode. */
    private final @Nullable Path pendingDirectory;

    private final boolean overwrite;
    private final boolean exactlyOnce;
    private final RetryPolicy retryPolicy;
    private final InvalidRowConfig invalidRowConfig;

    public DruidSinkConfig(
            DruidConnectionConfig connectionConfig,
            SchemaConfig schemaConfig,
            BufferConfig bufferConfig,
            CommitExecutorConfig executorConfig,
            IngestionMode ingestionMode,
            @Nullable Path pendingDirectory,
            boolean overwrite,
            boolean exactlyOnce,
            RetryPolicy retryPolicy,
            InvalidRowConfig invalidRowConfig) {
        this.connectionConfig = connectionConfig;
        this.schemaConfig = schemaConfig;
        this.bufferConfig = bufferConfig;
        this.executorConfig = executorConfig;
        this.ingestionMode = ingestionMode;
        this.pendingDirectory = pendingDirectory;
        this.overwrite = overwrite;
        this.exactlyOnce = exactlyOnce;
        this.retryPolicy = retryPolicy;
        this.invalidRowConfig = invalidRowConfig;
    }

    public DruidConnectionConfig getConnectionConfig() {
        return connectionConfig;
    }

    public SchemaConfig getSchemaConfig() {
        return schemaConfig;
    }

    public BufferConfig getBufferConfig() {
        return bufferConfig;
    }

    public CommitExecutorConfig getExecutorConfig() {
        return executorConfig;
    }

    public IngestionMode getIngestionMode() {
        return ingestionMode;
    }

    public @Nullable Path getPendingDirectory() {
        return pendingDirectory;
    }

    public boolean isOverwrite() {
        return overwrite;
    }

    public boolean isExactlyOnce() {
        return exactlyOnce;
    }

    public RetryPolicy getRetryPolicy() {
        return retryPolicy;
    }

    public InvalidRowConfig getInvalidRowConfig() {
        return invalidRowConfig;
    }

    public LineageVertex getLineageVertex() {
        return LineageVertices.forSink(
                connectionConfig.getNamespace(), schemaConfig.getDatasourceTemplate().toString());
    }
}
