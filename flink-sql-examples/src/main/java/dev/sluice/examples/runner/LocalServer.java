package dev.sluice.examples.runner;

import dev.sluice.servers.druid.LocalDruid;
import dev.sluice.servers.iotdb.LocalIoTDB;
import dev.sluice.servers.obhbase.FakeObkvServer;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * A server type that the runner starts when a script contains its default address.
 *
 * @param port the default port, on localhost
 */
record LocalServer(String name, int port, Callable<RunningServer> starter) {
    static final List<LocalServer> ALL =
            List.of(
                    new LocalServer("IoTDB", 6667, LocalServer::startIoTDB),
                    new LocalServer("Druid", 8888, LocalServer::startDruid),
                    new LocalServer("fake OBKV server", 2885, LocalServer::startObkv));

    /**
     * A started server.
     *
     * @param address its host and port
     */
    record RunningServer(String address, AutoCloseable server) {}

    private static RunningServer startDruid() {
        LocalDruid server = LocalDruid.start();
        return new RunningServer(server.getUrl(), server);
    }

    private static RunningServer startIoTDB() {
        LocalIoTDB server = LocalIoTDB.start();
        return new RunningServer(server.getNodeUrls(), server);
    }

    private static RunningServer startObkv() {
        FakeObkvServer server = FakeObkvServer.start("4.3.5.3");
        server.createTablesOnDemand();
        return new RunningServer(server.getAddress(), server);
    }
}
