package dev.sluice.druid.client.model;

import java.net.URI;
import java.util.List;
import org.apache.flink.annotation.Internal;

/** A segment that the Broker queries, and its servers. */
@Internal
public final class LocatedSegmentDescriptor {
    private final SegmentDescriptor descriptor;
    private final boolean realtime;
    private final List<URI> historicals;

    public LocatedSegmentDescriptor(
            SegmentDescriptor descriptor, boolean realtime, List<URI> historicals) {
        this.descriptor = descriptor;
        this.realtime = realtime;
        this.historicals = historicals;
    }

    public SegmentDescriptor getDescriptor() {
        return descriptor;
    }

    /** Whether only an ingestion task serves it, so that its rows and their order may change. */
    public boolean isRealtime() {
        return realtime;
    }

    /** Excludes servers without TLS if the Broker uses TLS. */
    public List<URI> getHistoricals() {
        return historicals;
    }
}
