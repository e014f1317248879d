package dev.sluice.iotdb.sink.request;

import dev.sluice.common.client.Endpoint;
import dev.sluice.common.client.RetriableException;
import dev.sluice.iotdb.client.Connection;
import dev.sluice.iotdb.client.IoTDBConnectionConfig;
import dev.sluice.iotdb.client.LeaderRedirects;
import dev.sluice.iotdb.client.Session;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.sink.buffer.DeviceRowGroup;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToIntFunction;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The connections of one worker thread. With {@code connection.follow-leaders}, a device's rows are
 * sent directly to its region leader.
 */
@Internal
public final class LeaderRouter implements Closeable {
    private static final int MAX_CACHED_DEVICES = 100_000;

    private final IoTDBConnectionConfig config;
    private final Connection anyNode;
    private final Map<Device, Endpoint> leaderByDevice = new HashMap<>();
    private final Map<Endpoint, Connection> leaderConnections = new ConcurrentHashMap<>();
    private final Set<Endpoint> unreachable = new HashSet<>();
    private final boolean followLeaders;

    public LeaderRouter(IoTDBConnectionConfig config, boolean followLeaders) {
        this.config = config;
        this.anyNode = new Connection(config);
        this.followLeaders = followLeaders;
    }

    public Session getAnySession() throws IOException {
        return anyNode.getSession();
    }

    public Map<Session, List<DeviceRowGroup>> groupBySession(List<DeviceRowGroup> groups)
            throws IOException {
        if (leaderByDevice.isEmpty()) {
            return Map.of(getAnySession(), groups);
        }
        Map<Session, List<DeviceRowGroup>> groupsBySession = new LinkedHashMap<>();
        for (DeviceRowGroup group : groups) {
            groupsBySession
                    .computeIfAbsent(
                            getSession(leaderByDevice.get(group.getDevice())),
                            session -> new ArrayList<>())
                    .add(group);
        }
        return Collections.unmodifiableMap(groupsBySession);
    }

    /** {@code itemCounter} returns the number of request items of each group. */
    void updateLeaders(
            LeaderRedirects redirects,
            List<DeviceRowGroup> groups,
            ToIntFunction<DeviceRowGroup> itemCounter) {
        if (!followLeaders) {
            return;
        }
        if (leaderByDevice.size() > MAX_CACHED_DEVICES) {
            leaderByDevice.clear();
        }
        int itemIndex = 0;
        for (DeviceRowGroup group : groups) {
            Endpoint leader = redirects.getLeader(itemIndex);
            if (leader != null) {
                leaderByDevice.put(group.getDevice(), leader);
            }
            itemIndex += itemCounter.applyAsInt(group);
        }
    }

    /** After an error, any leader may have moved or recovered. */
    public void clearCache() {
        leaderByDevice.clear();
        unreachable.clear();
    }

    @Override
    public void close() {
        anyNode.close();
        leaderConnections.values().forEach(Connection::close);
    }

    private Session getSession(@Nullable Endpoint leader) throws IOException {
        if (leader != null && !unreachable.contains(leader)) {
            try {
                return leaderConnections
                        .computeIfAbsent(leader, node -> new Connection(config.withNode(node)))
                        .getSession();
            } catch (RetriableException e) {
                // An advertised address need not be reachable from here, and any node forwards.
                unreachable.add(leader);
            }
        }
        return getAnySession();
    }
}
