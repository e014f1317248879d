package dev.sluice.examples.runner;

import dev.sluice.servers.PortAllocator;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.util.IOUtils;

/** Starts temporary servers for the default addresses in a script, and redirects it to them. */
public final class LocalServers implements AutoCloseable {
    private static final int CONNECT_TIMEOUT_MILLIS = 500;

    private final boolean useRunningServers;
    private final ProgressReporter progress;
    private final Map<LocalServer, LocalServer.RunningServer> servers = new HashMap<>();

    /** With {@code useRunningServers}, a server that listens at its default address is used. */
    public LocalServers(boolean useRunningServers, ProgressReporter progress) {
        this.useRunningServers = useRunningServers;
        this.progress = progress;
    }

    /**
     * Replaces each option value {@code 'localhost:DEFAULT_PORT'} with a started server's address.
     */
    public String redirectAddresses(String statement) throws Exception {
        String redirected = statement;
        for (LocalServer serverType : LocalServer.ALL) {
            Matcher address =
                    Pattern.compile(
                                    "(?i)('[\\w.-]*(?:urls?|address)'\\s*=\\s*'\\s*(?:[^']*?://)?)(?:localhost|127\\.0\\.0\\.1):"
                                            + serverType.port()
                                            + "\\b")
                            .matcher(redirected);
            if (address.find()) {
                redirected = address.replaceAll("$1" + getOrStartServer(serverType));
            }
        }
        return redirected;
    }

    /** Returns the {@code host:port} of the server that replaces {@code defaultPort}. */
    public String getOrStartServer(int defaultPort) throws Exception {
        return getOrStartServer(
                LocalServer.ALL.stream()
                        .filter(serverType -> serverType.port() == defaultPort)
                        .findAny()
                        .orElseThrow());
    }

    @Override
    public void close() {
        servers.values().forEach(running -> IOUtils.closeQuietly(running.server()));
        servers.clear();
    }

    private String getOrStartServer(LocalServer serverType) throws Exception {
        LocalServer.RunningServer running = servers.get(serverType);
        if (running == null) {
            if (useRunningServers && isListening(serverType.port())) {
                progress.printMessage("Using the server at localhost:" + serverType.port());
                running = new LocalServer.RunningServer("localhost:" + serverType.port(), () -> {});
            } else {
                running =
                        progress.runWithProgress(
                                "Starting a temporary "
                                        + serverType.name()
                                        + " for localhost:"
                                        + serverType.port(),
                                serverType.starter());
            }
            servers.put(serverType, running);
        }
        return running.address();
    }

    private static boolean isListening(int port) {
        try (Socket socket = new Socket()) {
            socket.connect(
                    new InetSocketAddress(PortAllocator.LOOPBACK, port), CONNECT_TIMEOUT_MILLIS);
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
