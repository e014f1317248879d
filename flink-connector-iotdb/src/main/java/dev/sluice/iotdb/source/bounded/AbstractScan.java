package dev.sluice.iotdb.source.bounded;

import dev.sluice.common.source.enumerator.EnumeratorState;
import dev.sluice.common.source.reader.Page;
import dev.sluice.iotdb.client.IoTDBConnectionConfig;
import dev.sluice.iotdb.client.Session;
import dev.sluice.iotdb.query.Dialect;
import dev.sluice.iotdb.schema.TimeRange;
import dev.sluice.iotdb.source.split.IoTDBSplit;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** A bounded scan, which discovers and reads its splits. */
@Internal
public abstract class AbstractScan implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The partition count that derives the number of time ranges from the data. */
    public static final int AUTO = 0;

    /** Several splits for each reader balance the load. */
    protected static final int SPLITS_PER_READER = 4;

    protected final int fetchSize;
    private final String name;
    private final String datasetName;
    private final IoTDBConnectionConfig connection;

    protected AbstractScan(
            String name, String datasetName, IoTDBConnectionConfig connection, int fetchSize) {
        this.datasetName = datasetName;
        this.fetchSize = fetchSize;
        this.name = name;
        this.connection = connection;
    }

    public String getName() {
        return name;
    }

    public IoTDBConnectionConfig getConnection() {
        return connection;
    }

    public abstract EnumeratorState<IoTDBSplit> discoverSplits(
            Session session, String cursor, int parallelism) throws IOException;

    public abstract PageIterator openSplit(Session session, IoTDBSplit split) throws IOException;

    /** Returns the dataset name for lineage. */
    public String getDatasetName() {
        return datasetName;
    }

    /** Returns the pushed row limit. */
    long getLimit() {
        return Dialect.NO_LIMIT;
    }

    /**
     * Splits {@code range} by the extent of {@code data}. The first and last result extend to the
     * bounds of {@code range}, so an inaccurate extent loses no row.
     */
    protected static List<TimeRange> splitRange(TimeRange range, TimeRange data, int rangeCount) {
        List<TimeRange> ranges = new ArrayList<>(range.intersect(data).split(rangeCount));
        if (ranges.isEmpty()) {
            return List.of(range);
        }
        ranges.set(0, new TimeRange(range.getFirst(), ranges.get(0).getLast()));
        ranges.set(
                ranges.size() - 1,
                new TimeRange(ranges.get(ranges.size() - 1).getFirst(), range.getLast()));
        return List.copyOf(ranges);
    }

    /** The pages of one split. Reading to the end closes the query. */
    @FunctionalInterface
    public interface PageIterator {
        @Nullable Page<IoTDBSplit> next() throws IOException;
    }
}
