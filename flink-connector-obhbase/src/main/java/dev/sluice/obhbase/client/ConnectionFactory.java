package dev.sluice.obhbase.client;

import dev.sluice.common.client.ConnectFailedException;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import org.apache.flink.annotation.Internal;
import org.apache.hadoop.hbase.client.Table;

/** Opens connections to the tables of one database. */
@Internal
public interface ConnectionFactory extends Serializable {
    TableConnection connect(String table) throws Exception;

    /** Returns the database's URI without credentials, for lineage and errors. */
    String getUri();

    /** Returns the error for an address at which no server responded. */
    default ConnectFailedException createConnectFailure(Throwable rootCause) {
        return new ConnectFailedException("Cannot connect to " + getUri() + ": " + rootCause);
    }

    /** A thread-safe connection to one table. */
    interface TableConnection extends Closeable {
        Table getTable() throws IOException;

        /** Returns the start key of each range partition, or one empty key if there are none. */
        byte[][] getStartKeys() throws IOException;
    }
}
