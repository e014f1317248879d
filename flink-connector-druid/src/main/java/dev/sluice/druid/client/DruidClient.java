package dev.sluice.druid.client;

import java.net.URI;
import java.util.List;
import org.apache.flink.annotation.Internal;

/** The services of one cluster. Calls are thread-safe and interruptible. */
@Internal
public final class DruidClient {
    private final OverlordClient overlord;
    private final CoordinatorClient coordinator;
    private final BrokerClient broker;

    DruidClient(DruidConnectionConfig connectionConfig, ServiceClient.Retrier retrier) {
        HttpTransport http = new HttpTransport(connectionConfig.credentials, connectionConfig.tls);
        ServiceFactory services =
                (role, option, servers) ->
                        new ServiceClient(
                                role,
                                option,
                                servers.equals(connectionConfig.overlords) ? "url" : option,
                                servers,
                                http,
                                retrier);
        overlord =
                new OverlordClient(services.create("Overlord", "url", connectionConfig.overlords));
        coordinator =
                new CoordinatorClient(
                        services.create(
                                "Coordinator", "coordinator-url", connectionConfig.coordinators));
        broker =
                new BrokerClient(services.create("Broker", "broker-url", connectionConfig.brokers));
    }

    private interface ServiceFactory {
        ServiceClient create(String role, String option, List<URI> servers);
    }

    public OverlordClient getOverlord() {
        return overlord;
    }

    public CoordinatorClient getCoordinator() {
        return coordinator;
    }

    public BrokerClient getBroker() {
        return broker;
    }
}
