package dev.sluice.iotdb.source.bounded;

import dev.sluice.common.source.enumerator.EnumeratorState;
import dev.sluice.common.source.reader.Page;
import dev.sluice.iotdb.client.IoTDBConnectionConfig;
import dev.sluice.iotdb.client.Session;
import dev.sluice.iotdb.converter.DeviceRowConverter;
import dev.sluice.iotdb.converter.DeviceRowRange;
import dev.sluice.iotdb.query.DeviceRowIterator;
import dev.sluice.iotdb.query.Dialect;
import dev.sluice.iotdb.query.QuerySizeLimiter;
import dev.sluice.iotdb.query.ReadSpec;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.schema.Measurement;
import dev.sluice.iotdb.source.split.DeviceSplit;
import dev.sluice.iotdb.source.split.IoTDBSplit;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Reads a table's rows, split by device and by time. */
@Internal
public final class TableScan extends AbstractScan {
    private static final long serialVersionUID = 1L;

    private final ReadSpec readSpec;
    private final int partitionCount;
    private final long limit;

    public TableScan(
            IoTDBConnectionConfig connection,
            ReadSpec readSpec,
            int partitionCount,
            long limit,
            int fetchSize) {
        super("", readSpec.getLayout().toString(), connection, fetchSize);
        this.readSpec = readSpec;
        this.partitionCount = partitionCount;
        this.limit = limit;
    }

    @Override
    public EnumeratorState<IoTDBSplit> discoverSplits(
            Session session, String cursor, int parallelism) throws IOException {
        return new DeviceSplitDiscoverer(session, readSpec, partitionCount)
                .discoverSplits(cursor, limit == Dialect.NO_LIMIT ? parallelism : 1);
    }

    @Override
    public PageIterator openSplit(Session session, IoTDBSplit assigned) throws IOException {
        DeviceSplit split = assigned.castTo(DeviceSplit.class);
        Dialect dialect = Dialect.create(readSpec.getLayout());
        List<Measurement> values = readSpec.getSelectedMeasurements(true);
        DeviceRowConverter rowConverter =
                readSpec.createRowConverter(values, session.getPrecision());
        DeviceRowIterator stream =
                new DeviceRowIterator(
                        QuerySizeLimiter.splitQueries(
                                split.createQueries(readSpec.getFilter().getValueConditions()),
                                readSpec.getMeasurements(),
                                dialect,
                                session),
                        query -> dialect.queryRows(session, query, values, limit, fetchSize));
        // The server chooses the device order, so finished devices are recorded as they are read.
        Device[] seen = new Device[split.getStarts().size()];
        return new PageIterator() {
            private int current = -1;

            @Override
            public @Nullable Page<IoTDBSplit> next() throws IOException {
                DeviceRowRange rows = stream.next();
                if (rows == null) {
                    return null;
                }
                if (current < 0 || !seen[current].equals(rows.getDevice())) {
                    seen[++current] = rows.getDevice();
                }
                List<Device> finished = Arrays.asList(seen).subList(0, current);
                return new Page<>(
                        rows.getEndIndex() - rows.getStartIndex(),
                        rows.getSizeInBytes(),
                        index -> rowConverter.convertRow(rows, rows.getStartIndex() + index),
                        count ->
                                split.advanceTo(
                                        finished,
                                        rows.getDevice(),
                                        rows.getTimestamp(rows.getStartIndex() + count - 1)));
            }
        };
    }

    @Override
    long getLimit() {
        return limit;
    }
}
