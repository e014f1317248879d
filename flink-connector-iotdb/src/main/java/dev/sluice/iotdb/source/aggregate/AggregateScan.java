package dev.sluice.iotdb.source.aggregate;

import dev.sluice.common.source.enumerator.EnumeratorState;
import dev.sluice.common.source.reader.Page;
import dev.sluice.iotdb.client.IoTDBConnectionConfig;
import dev.sluice.iotdb.client.Precision;
import dev.sluice.iotdb.client.Session;
import dev.sluice.iotdb.converter.DeviceRowConverter;
import dev.sluice.iotdb.query.DeviceQuery;
import dev.sluice.iotdb.query.ReadSpec;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.schema.TableMapping;
import dev.sluice.iotdb.source.bounded.AbstractScan;
import dev.sluice.iotdb.source.bounded.DeviceSplitDiscoverer;
import dev.sluice.iotdb.source.split.DeviceSplit;
import dev.sluice.iotdb.source.split.IoTDBSplit;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** Reads one row of partial aggregates for each device: the grouping columns, then the results. */
@Internal
public final class AggregateScan extends AbstractScan {
    private static final long serialVersionUID = 1L;

    private final ReadSpec readSpec;
    private final ArrayList<AggregateSpec> aggregates;

    /** The read's projection is the grouping columns, and its filter has no value conditions. */
    public AggregateScan(
            IoTDBConnectionConfig connection,
            ReadSpec readSpec,
            List<AggregateSpec> aggregates,
            int fetchSize) {
        super("", readSpec.getLayout().toString(), connection, fetchSize);
        this.readSpec = readSpec;
        this.aggregates = new ArrayList<>(aggregates);
    }

    /** Splitting by time would only make the server decode the chunks at each boundary. */
    @Override
    public EnumeratorState<IoTDBSplit> discoverSplits(
            Session session, String cursor, int parallelism) throws IOException {
        return new DeviceSplitDiscoverer(session, readSpec, AUTO)
                .discoverSplitsByDevice(cursor, parallelism);
    }

    @Override
    public PageIterator openSplit(Session session, IoTDBSplit assigned) throws IOException {
        DeviceSplit split = assigned.castTo(DeviceSplit.class);
        AggregateReader reader = new AggregateReader(session, readSpec, aggregates, fetchSize);
        DeviceRowConverter keys = readSpec.createRowConverter(List.of(), session.getPrecision());
        List<Device> devices = new ArrayList<>();
        List<RowData> rows = new ArrayList<>();
        for (DeviceQuery query : split.createQueries(List.of())) {
            for (Map.Entry<Device, DeviceAggregates> device :
                    reader.readAggregates(query).entrySet()) {
                devices.add(device.getKey());
                rows.add(
                        createRow(
                                keys.createKeyRow(device.getKey()),
                                device.getValue(),
                                session.getPrecision()));
            }
        }
        Queue<Page<IoTDBSplit>> pages = new ArrayDeque<>();
        if (!rows.isEmpty()) {
            pages.add(
                    new Page<>(
                            rows.size(),
                            0,
                            rows::get,
                            count -> split.withoutDevices(devices.subList(0, count))));
        }
        return pages::poll;
    }

    private RowData createRow(
            GenericRowData keys, DeviceAggregates deviceAggregates, Precision precision)
            throws IOException {
        GenericRowData row = new GenericRowData(keys.getArity() + aggregates.size());
        for (int i = 0; i < keys.getArity(); i++) {
            row.setField(i, keys.getField(i));
        }
        for (int i = 0; i < aggregates.size(); i++) {
            row.setField(
                    keys.getArity() + i, getResult(aggregates.get(i), deviceAggregates, precision));
        }
        return row;
    }

    private @Nullable Object getResult(
            AggregateSpec aggregate, DeviceAggregates deviceAggregates, Precision precision)
            throws IOException {
        TableMapping table = readSpec.getTable();
        switch (aggregate.kind) {
            case COUNT_ROWS:
                return deviceAggregates.rowCount;
            case FIRST_TIME:
                return table.getTimeCodec().fromTimestamp(deviceAggregates.firstTime, precision);
            case LAST_TIME:
                return table.getTimeCodec().fromTimestamp(deviceAggregates.lastTime, precision);
            default:
                return deviceAggregates
                        .values[
                        table.getMeasurements()
                                .indexOf(table.findMeasurement(aggregate.column).orElseThrow())]
                        .getResult(aggregate);
        }
    }
}
