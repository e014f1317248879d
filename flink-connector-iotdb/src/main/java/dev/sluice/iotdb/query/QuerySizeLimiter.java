package dev.sluice.iotdb.query;

import dev.sluice.common.collection.ListPartitioner;
import dev.sluice.iotdb.client.Session;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.schema.Measurement;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;

/**
 * Keeps queries within the server's memory, by reading a large or wide device alone.
 *
 * <p>The server merges the regions of a multi-device query, and waiting regions buffer their rows.
 * A few large queries can exhaust its memory, after which it responds to no query.
 */
@Internal
public final class QuerySizeLimiter {
    public static final long MAX_VALUES = 250_000;

    /** The server reserves 64 KiB for each aggregate, and rejects a query if memory is short. */
    private static final int MAX_AGGREGATES = 128;

    private QuerySizeLimiter() {}

    /** Splits {@code values} so that no query exceeds {@link #MAX_AGGREGATES}. */
    public static List<List<Measurement>> partitionMeasurements(
            List<Measurement> values, int functionCount) {
        return ListPartitioner.partitionBySize(values, MAX_AGGREGATES / functionCount);
    }

    /** Splits queries by value count, which the server computes cheaply from statistics. */
    public static List<DeviceQuery> splitQueries(
            List<DeviceQuery> deviceQueries,
            List<Measurement> values,
            Dialect dialect,
            Session session)
            throws IOException {
        List<DeviceQuery> limitedQueries = new ArrayList<>();
        for (DeviceQuery query : deviceQueries) {
            List<Device> devices = query.getDevices();
            // Each region of a query reserves memory for all measurements at once.
            List<List<Device>> groups =
                    devices.size() == 1 || values.size() > MAX_AGGREGATES
                            ? ListPartitioner.partitionBySize(devices, 1)
                            : partitionDevices(
                                    devices,
                                    countValues(query.withoutFilters(), values, dialect, session));
            groups.forEach(group -> limitedQueries.add(query.forDevices(group)));
        }
        return limitedQueries;
    }

    private static Map<Device, Long> countValues(
            DeviceQuery query, List<Measurement> values, Dialect dialect, Session session)
            throws IOException {
        Map<Device, Long> counts = new HashMap<>();
        dialect.queryAggregates(session, query, values, List.of(Dialect.AggregateFunction.COUNT))
                .forEach((aggregates, row) ->
                        counts.put(
                                aggregates.getDevice(),
                                aggregates.streamLongs(row, 0, values.size()).max().orElse(0)
                                        * values.size()));
        return counts;
    }

    private static List<List<Device>> partitionDevices(
            List<Device> devices, Map<Device, Long> counts) {
        return new ListPartitioner<Device>()
                .withLimit(device -> counts.getOrDefault(device, 0L), MAX_VALUES)
                .partition(devices);
    }
}
