package dev.sluice.druid.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.druid.client.model.ColumnAnalysis;
import dev.sluice.druid.client.model.Interval;
import dev.sluice.druid.client.model.LocatedSegmentDescriptor;
import dev.sluice.druid.client.model.SegmentDescriptor;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Druid's native query API, which Historicals also provide. */
@Internal
public final class BrokerClient {
    private static final String API = "/druid/v2";

    private final ServiceClient service;

    BrokerClient(ServiceClient service) {
        this.service = service;
    }

    /** Returns a client that queries {@code historical} directly. */
    public BrokerClient forServer(URI historical) {
        return new BrokerClient(service.forServer(historical));
    }

    public List<String> getDatasources() throws IOException {
        List<String> names = new ArrayList<>();
        service.get(API + "/datasources").forEach(name -> names.add(name.asText()));
        Collections.sort(names);
        return names;
    }

    /** Returns the type of each column of the loaded segments. A multi-value string is an array. */
    public Map<String, String> getColumnTypes(String datasource) throws IOException {
        Map<String, String> types = new LinkedHashMap<>();
        analyzeColumns(createQuery("segmentMetadata", datasource, Interval.ETERNITY))
                .forEach((name, column) ->
                        types.put(
                                name, column.isMultiValue() ? "ARRAY<STRING>" : column.getType()));
        return types;
    }

    /**
     * Analyzes those of {@code names} that exist. Analyzing all segments is slow, so older segments
     * are queried only for columns that the recent ones lack.
     */
    public Map<String, ColumnAnalysis> findColumns(String datasource, Set<String> names)
            throws IOException {
        ObjectNode query = createQuery("segmentMetadata", datasource, Interval.ETERNITY);
        // Without intervals, a Broker takes the week before the end of the newest segment.
        Map<String, ColumnAnalysis> columns = analyzeColumns(query.deepCopy().without("intervals"));
        if (!columns.isEmpty() && !columns.keySet().containsAll(names)) {
            analyzeColumns(query).forEach(columns::putIfAbsent);
        }
        columns.keySet().retainAll(names);
        return columns;
    }

    public boolean hasNonNullValue(String datasource, String column) throws IOException {
        ObjectNode query = createQuery("scan", datasource, Interval.ETERNITY).put("limit", 1);
        query.putArray("columns").add(column);
        query.set(
                "filter",
                JsonMappers.createTyped("not")
                        .set("field", JsonMappers.createTyped("null").put("column", column)));
        return service.post(API, query).findValues("events").stream()
                .anyMatch(rows -> !rows.isEmpty());
    }

    private Map<String, ColumnAnalysis> analyzeColumns(ObjectNode query) throws IOException {
        query.put("merge", true).putArray("analysisTypes");
        Map<String, ColumnAnalysis> columns = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> column :
                service.post(API, query).at("/0/columns").properties()) {
            columns.put(column.getKey(), new ColumnAnalysis(column.getValue()));
        }
        return columns;
    }

    /** Returns the segments that a query over {@code interval} would currently read. */
    public List<LocatedSegmentDescriptor> getServedSegments(String datasource, Interval interval)
            throws IOException {
        List<LocatedSegmentDescriptor> descriptors = new ArrayList<>();
        for (JsonNode entry :
                service.post(API + "/candidates", createQuery("scan", datasource, interval))) {
            List<URI> historicals = new ArrayList<>();
            boolean realtime = true;
            for (JsonNode server : entry.path("locations")) {
                if (server.path("type").asText().equalsIgnoreCase("historical")) {
                    realtime = false;
                    service.getServerAddress(server).ifPresent(historicals::add);
                }
            }
            SegmentDescriptor descriptor =
                    new SegmentDescriptor(
                            Interval.parse(entry.path("interval").asText()),
                            entry.path("version").asText(),
                            entry.path("partitionNumber").asInt());
            descriptors.add(new LocatedSegmentDescriptor(descriptor, realtime, historicals));
        }
        return descriptors;
    }

    /**
     * Counts a segment's rows; empty if it is not served. Unlike a scan, a bySegment response
     * distinguishes that from a count of 0.
     */
    public OptionalLong countRows(
            String datasource, SegmentDescriptor descriptor, @Nullable JsonNode filter)
            throws IOException {
        ObjectNode query =
                createQuery("timeseries", datasource, descriptor, filter).put("granularity", "all");
        query.putArray("aggregations").add(JsonMappers.createTyped("count").put("name", "rows"));
        query.withObjectProperty("context").put("bySegment", true);
        JsonNode segments = service.post(API, query);
        return segments.isEmpty()
                ? OptionalLong.empty()
                : OptionalLong.of(
                        segments.findValues("rows").stream().mapToLong(JsonNode::asLong).sum());
    }

    /**
     * Streams a segment's rows in storage order.
     *
     * @param scanFields the query's columns, offset, limit and batch size
     */
    public ScanResultStream openScan(
            String datasource,
            SegmentDescriptor descriptor,
            @Nullable JsonNode filter,
            ObjectNode scanFields)
            throws IOException {
        ObjectNode query =
                createQuery("scan", datasource, descriptor, filter)
                        .put("resultFormat", "compactedList")
                        .setAll(scanFields);
        return new ScanResultStream(
                service.sendOnce(API, RequestBody.of(query), HttpTransport.SMILE));
    }

    private static ObjectNode createQuery(String type, String datasource, Interval interval) {
        ObjectNode query =
                JsonMappers.createObject().put("queryType", type).put("dataSource", datasource);
        query.putArray("intervals").add(interval.toString());
        return query;
    }

    private static ObjectNode createQuery(
            String type,
            String datasource,
            SegmentDescriptor descriptor,
            @Nullable JsonNode filter) {
        ObjectNode segments = JsonMappers.createTyped("segments");
        segments.putArray("segments")
                .addObject()
                .put("itvl", descriptor.getInterval().toString())
                .put("ver", descriptor.getVersion())
                .put("part", descriptor.getPartition());
        ObjectNode query =
                createQuery(type, datasource, descriptor.getInterval()).set("intervals", segments);
        // A segment that the Broker pruned by the filter would appear to be missing.
        query.putObject("context")
                .put("secondaryPartitionPruning", false)
                .put("useResultLevelCache", false);
        return query.set("filter", filter);
    }
}
