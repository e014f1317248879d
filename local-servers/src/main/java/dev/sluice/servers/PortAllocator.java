package dev.sluice.servers;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** Finds free loopback ports. */
public final class PortAllocator {
    public static final String LOOPBACK = "127.0.0.1";

    // Below the ephemeral range, so that no client socket takes the port of a crashed server.
    private static final int FIRST_PORT = 21_000;
    private static final int PORT_COUNT = 11_000;
    private static final AtomicInteger NEXT_OFFSET =
            new AtomicInteger(ThreadLocalRandom.current().nextInt(PORT_COUNT));

    private PortAllocator() {}

    public static int allocatePort() {
        IOException lastFailure = null;
        for (int attempt = 0; attempt < PORT_COUNT; attempt++) {
            int port = FIRST_PORT + NEXT_OFFSET.getAndIncrement() % PORT_COUNT;
            try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getByName(LOOPBACK))) {
                return probe.getLocalPort();
            } catch (IOException e) {
                lastFailure = e;
            }
        }
        throw new IllegalStateException("No loopback port is free.", lastFailure);
    }
}
