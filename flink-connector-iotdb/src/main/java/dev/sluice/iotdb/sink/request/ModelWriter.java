package dev.sluice.iotdb.sink.request;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.iotdb.client.Session;
import dev.sluice.iotdb.sink.buffer.DeviceRowGroup;
import dev.sluice.iotdb.sink.buffer.RowBuffer;
import java.io.IOException;
import java.util.List;
import org.apache.flink.annotation.Internal;

/** Sends the write requests of one data model, for one worker thread. */
@Internal
public interface ModelWriter {

    /**
     * Validates the batch against the stored schema before any row is sent.
     *
     * @throws InvalidRowException if only some rows are invalid
     */
    void prepare(Session session, RowBuffer batch, List<DeviceRowGroup> groups) throws IOException;

    /** Stores the non-NULL values, and passes the server's redirects to {@code router}. */
    void insert(Session session, RowBuffer batch, List<DeviceRowGroup> groups, LeaderRouter router)
            throws IOException;

    /**
     * Deletes the stored value wherever a row has NULL.
     *
     * @return whether the rows' other values were deleted too
     */
    boolean clearNulls(Session session, RowBuffer batch, List<DeviceRowGroup> groups)
            throws IOException;

    /** Returns the SQL names of the databases that any worker has written to. */
    List<String> listDatabases(Session session) throws IOException;
}
