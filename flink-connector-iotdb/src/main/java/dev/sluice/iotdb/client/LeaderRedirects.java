package dev.sluice.iotdb.client;

import dev.sluice.common.client.Endpoint;
import org.apache.flink.annotation.Internal;
import org.apache.iotdb.common.rpc.thrift.TEndPoint;
import org.apache.iotdb.common.rpc.thrift.TSStatus;
import org.jspecify.annotations.Nullable;

/** The region leader of each item of a write, if it differs from the receiving node. */
@Internal
public final class LeaderRedirects {
    private final TSStatus status;

    LeaderRedirects(TSStatus status) {
        this.status = status;
    }

    public @Nullable Endpoint getLeader(int itemIndex) {
        TEndPoint leader =
                itemIndex < status.getSubStatusSize()
                        ? status.getSubStatus().get(itemIndex).getRedirectNode()
                        : status.getRedirectNode();
        return leader == null ? null : new Endpoint(leader.getIp(), leader.getPort());
    }
}
