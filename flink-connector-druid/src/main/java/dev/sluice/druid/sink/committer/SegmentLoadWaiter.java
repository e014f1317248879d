package dev.sluice.druid.sink.committer;

import dev.sluice.druid.client.DruidClient;
import dev.sluice.druid.client.DruidRequestException;
import dev.sluice.druid.client.model.Interval;
import dev.sluice.druid.client.model.LocatedSegmentDescriptor;
import dev.sluice.druid.client.model.SegmentDescriptor;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Collectors;

/** Waits until a commit's rows are queryable. */
final class SegmentLoadWaiter {
    private final DruidClient druid;
    private final CommitMarker marker;
    private boolean useBroker = true;

    SegmentLoadWaiter(DruidClient druid, CommitMarker marker) {
        this.druid = druid;
        this.marker = marker;
    }

    void awaitLoaded(Duration timeout) throws IOException {
        List<SegmentDescriptor> pending = marker.findSegments(druid.getCoordinator());
        for (PollBackoff poll = new PollBackoff(); !pending.isEmpty(); poll.awaitNextPoll()) {
            List<SegmentDescriptor> served =
                    getServedSegments(
                            pending.stream()
                                    .map(SegmentDescriptor::getInterval)
                                    .reduce(Interval::span)
                                    .orElseThrow());
            pending.removeAll(new HashSet<>(served));
            // Compaction may replace a segment before it is loaded.
            pending.removeIf(descriptor ->
                    served.stream()
                            .anyMatch(other ->
                                    other.overshadows(descriptor)
                                            || other.overlapsSameSegment(descriptor)));
            if (pending.isEmpty()) {
                return;
            }
            if (poll.getElapsedTime().compareTo(timeout) > 0) {
                throw new IOException(
                        String.format(
                                "The rows are stored in '%s', but after %d s Druid has not loaded %d of"
                                        + " their segments, such as %s. Check the datasource's load rules, and the "
                                        + "capacity and logs of the Historicals. To continue without"
                                        + " waiting, set 'sink.wait-until-queryable' = 'false'.",
                                marker.datasource,
                                timeout.toSeconds(),
                                pending.size(),
                                pending.get(0)));
            }
        }
    }

    /** Servers announce segments to both the Brokers and the Coordinator. */
    private List<SegmentDescriptor> getServedSegments(Interval interval) throws IOException {
        if (useBroker) {
            try {
                return druid.getBroker().getServedSegments(marker.datasource, interval).stream()
                        .map(LocatedSegmentDescriptor::getDescriptor)
                        .collect(Collectors.toList());
            } catch (DruidRequestException e) {
                if (!e.isForbiddenOrNotFound()) {
                    throw e;
                }
                useBroker = false;
            }
        }
        return druid.getCoordinator().getServedSegments(marker.datasource, interval);
    }
}
