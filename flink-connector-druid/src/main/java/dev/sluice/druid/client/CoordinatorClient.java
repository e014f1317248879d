package dev.sluice.druid.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.druid.client.model.Interval;
import dev.sluice.druid.client.model.Segment;
import dev.sluice.druid.client.model.SegmentDescriptor;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.flink.annotation.Internal;

/** The Coordinator's API. Segments are read from the metadata store, without a cache. */
@Internal
public final class CoordinatorClient {
    private static final String API = "/druid/coordinator/v1/metadata/datasources";
    private static final int PAGE_SIZE = 1_000;

    private final ServiceClient service;

    CoordinatorClient(ServiceClient service) {
        this.service = service;
    }

    /** Fails unless a Coordinator responds and accepts the credentials. */
    public void checkConnection() throws IOException {
        service.get(API);
    }

    /** Returns the segments that overlap {@code intervals}, including overshadowed ones. */
    public List<Segment> getUsedSegments(String datasource, List<Interval> intervals)
            throws IOException {
        List<Segment> segments = new ArrayList<>();
        service.post(
                        getDatasourcePath(datasource) + "/segments?full",
                        JsonMappers.toStringArray(intervals))
                .forEach(json -> segments.add(new Segment(json)));
        return segments;
    }

    /** Searches the unused segments that {@code interval} encloses. */
    public boolean hasUnusedSegment(
            String datasource, Interval interval, Predicate<Segment> predicate) throws IOException {
        String path =
                getDatasourcePath(datasource)
                        + "/unusedSegments?sortOrder=ASC&limit="
                        + PAGE_SIZE
                        + (interval.equals(Interval.ETERNITY)
                                ? ""
                                : "&interval=" + UrlParser.encodeComponent(interval));
        String cursor = "";
        while (true) {
            JsonNode page = service.get(path + cursor);
            for (JsonNode entry : page) {
                if (predicate.test(new Segment(entry.path("dataSegment")))) {
                    return true;
                }
                cursor =
                        "&lastSegmentId="
                                + UrlParser.encodeComponent(
                                        entry.at("/dataSegment/identifier").asText());
            }
            if (page.size() < PAGE_SIZE) {
                return false;
            }
        }
    }

    /** Returns the segments that servers have announced to the Coordinator. */
    public List<SegmentDescriptor> getServedSegments(String datasource, Interval interval)
            throws IOException {
        List<SegmentDescriptor> descriptors = new ArrayList<>();
        getServerView(datasource, interval)
                .forEach(entry ->
                        descriptors.add(new Segment(entry.path("segment")).getDescriptor()));
        return descriptors;
    }

    /** Returns the addresses of the servers that have announced a segment of the datasource. */
    public Set<URI> getDataServers(String datasource) throws IOException {
        Set<URI> servers = new LinkedHashSet<>();
        for (JsonNode entry : getServerView(datasource, Interval.ETERNITY)) {
            entry.path("servers")
                    .forEach(server -> service.getServerAddress(server).ifPresent(servers::add));
        }
        return servers;
    }

    private JsonNode getServerView(String datasource, Interval interval) throws IOException {
        return service.get(
                String.format(
                        "/druid/coordinator/v1/datasources/%s/intervals/%s/serverview",
                        UrlParser.encodeComponent(datasource),
                        interval.toString().replace('/', '_')));
    }

    private static String getDatasourcePath(String datasource) {
        return API + "/" + UrlParser.encodeComponent(datasource);
    }
}
