package dev.sluice.iotdb.query;

import dev.sluice.iotdb.client.Session;
import dev.sluice.iotdb.converter.DeviceRowRange;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.schema.DeviceLayout;
import dev.sluice.iotdb.schema.Measurement;
import dev.sluice.iotdb.schema.TableMapping;
import dev.sluice.iotdb.schema.TableModelLayout;
import dev.sluice.iotdb.schema.TreeModelLayout;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.annotation.Internal;

/** Generates and runs queries in the SQL of one data model. */
@Internal
public interface Dialect {
    long NO_LIMIT = Long.MAX_VALUE;

    /** An aggregate over the values of one measurement. */
    enum AggregateFunction {
        COUNT,
        SUM,
        MIN,
        MAX,
        LAST_VALUE,
        /** In the table model, this and the next two also count rows in which the value is NULL. */
        FIRST_TIME,
        LAST_TIME,
        /**
         * In the tree model, counts the timestamps of all series of one device; must be selected
         * alone.
         */
        COUNT_ROWS
    }

    /** Visits a timestamp of a device. */
    @FunctionalInterface
    interface TimeVisitor {
        void visit(Device device, long timestamp);
    }

    /** Visits a row and its timestamp. */
    @FunctionalInterface
    interface RowVisitor {
        void visit(DeviceRowRange rows, int row, long timestamp) throws IOException;
    }

    /**
     * Throws if a wrong name or a missing privilege would make a read of {@code table} return no
     * rows or no time. After one success, further calls return at once.
     *
     * @param listsDevices whether the read lists its devices, as opposed to naming them
     * @param mustExist false to accept a database or table that does not exist yet
     */
    void validateRead(Session session, TableMapping table, boolean listsDevices, boolean mustExist)
            throws IOException;

    /** Visits each device of the table once, in no particular order. */
    void forEachDevice(Session session, boolean mustExist, Consumer<Device> visitor)
            throws IOException;

    /** Splits {@code devices} into consecutive groups that one query can read. */
    List<List<Device>> partitionDevices(List<Device> devices, int maxSize);

    /** Reads {@code values}. The rows of a device are adjacent and in time order. */
    DeviceResultSet queryRows(
            Session session, DeviceQuery query, List<Measurement> values, long limit, int fetchSize)
            throws IOException;

    /**
     * Reads one row for each device: the first function of each value, then the second, and so on.
     */
    DeviceResultSet queryAggregates(
            Session session,
            DeviceQuery query,
            List<Measurement> values,
            List<AggregateFunction> functions)
            throws IOException;

    /** Visits each device's last non-NULL values, with the timestamp of its newest row. */
    void forEachLatestRow(
            Session session, List<Device> group, List<Measurement> values, RowVisitor visitor)
            throws IOException;

    /** Returns a number that changes when a device is added. */
    long countDevices(Session session) throws IOException;

    /** Visits devices with a row after {@code timestamp}. The result may miss or add devices. */
    void forEachDeviceAfter(Session session, long timestamp, Consumer<Device> visitor)
            throws IOException;

    /**
     * Like {@link #forEachNewestTime}, for each device with a row at or after {@code timestamp}.
     */
    void forEachNewestTimeSince(
            Session session, long timestamp, List<Measurement> values, TimeVisitor visitor)
            throws IOException;

    /** Visits the time of each device's newest row. A device may be visited with older ones too. */
    void forEachNewestTime(
            Session session, List<Device> group, List<Measurement> values, TimeVisitor visitor)
            throws IOException;

    /** Whether a row exists only where one of the selected measurements has a value. */
    boolean dropsNullRows();

    /** Creates the dialect of the data model of {@code layout}. It is not thread-safe. */
    static Dialect create(DeviceLayout layout) {
        return layout instanceof TreeModelLayout
                ? new TreeDialect((TreeModelLayout) layout)
                : new TableDialect((TableModelLayout) layout);
    }
}
