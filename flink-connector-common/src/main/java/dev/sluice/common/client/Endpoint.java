package dev.sluice.common.client;

import java.io.Serializable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** A host and a port. */
@Internal
public final class Endpoint implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final Pattern ADDRESS =
            Pattern.compile(
                    "(?:[A-Za-z][\\w+.:-]*://)?(?:\\[([\\p{XDigit}:.]+)]|([\\w.-]+))(?::(\\d{1,5}))?/*");
    private static final int MAX_PORT = 65_535;

    private final String host;
    private final int port;

    public Endpoint(String host, int port) {
        this.host = host;
        this.port = port;
    }

    /** Parses {@code host:port}. The scheme, the port and a trailing slash are optional. */
    public static Endpoint parse(String address, int defaultPort) {
        Matcher parts = ADDRESS.matcher(address.strip());
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    "Write an address as host:port, such as localhost:" + defaultPort + ".");
        }
        int port = parts.group(3) == null ? defaultPort : Integer.parseInt(parts.group(3));
        if (port < 1 || port > MAX_PORT) {
            throw new IllegalArgumentException(
                    "The port must be between 1 and " + MAX_PORT + ", but was " + port + ".");
        }
        return new Endpoint(parts.group(1) == null ? parts.group(2) : parts.group(1), port);
    }

    public String getHost() {
        return host;
    }

    public int getPort() {
        return port;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Endpoint
                && host.equals(((Endpoint) other).host)
                && port == ((Endpoint) other).port;
    }

    @Override
    public int hashCode() {
        return 31 * host.hashCode() + port;
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
