package dev.sluice.iotdb.sink;

import dev.sluice.iotdb.client.IoTDBConnectionConfig;
import dev.sluice.iotdb.schema.TableMapping;
import java.io.Serializable;
import org.apache.flink.annotation.Internal;

/** The validated options of a sink. */
@Internal
public final class IoTDBSinkConfig implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The value of {@code maxUnflushedBytes} that turns flushing off. */
    public static final long NEVER_FLUSH = 0;

    private final IoTDBConnectionConfig connection;
    private final TableMapping table;
    final boolean aligned;
    final boolean allowRounding;
    final boolean followLeaders;
    final long maxUnflushedBytes;

    /** Whether NULL deletes the stored value in an insert. */
    final boolean insertClearsNulls;

    /** Whether NULL deletes the stored value in an update. */
    final boolean updateClearsNulls;

    public IoTDBSinkConfig(
            IoTDBConnectionConfig connection,
            TableMapping table,
            boolean aligned,
            boolean allowRounding,
            boolean followLeaders,
            long maxUnflushedBytes,
            boolean insertClearsNulls,
            boolean updateClearsNulls) {
        this.insertClearsNulls = insertClearsNulls;
        this.updateClearsNulls = updateClearsNulls;
        this.connection = connection;
        this.table = table;
        this.aligned = aligned;
        this.allowRounding = allowRounding;
        this.followLeaders = followLeaders;
        this.maxUnflushedBytes = maxUnflushedBytes;
    }

    public TableMapping getTable() {
        return table;
    }

    public IoTDBConnectionConfig getConnection() {
        return connection;
    }

    /** Returns, for each measurement, whether its stored type is binary. */
    boolean[] createBinaryFlags() {
        boolean[] binary = new boolean[table.getMeasurements().size()];
        for (int i = 0; i < binary.length; i++) {
            binary[i] = table.getMeasurements().get(i).getStoredType().isBinary();
        }
        return binary;
    }
}
