package dev.sluice.obhbase.client;

import dev.sluice.common.client.Endpoint;
import java.io.Serializable;
import java.net.URL;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** A JDBC URL in DataX's format, with an optional prefix for the cluster and tenant. */
@Internal
public final class JdbcUrl implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int DEFAULT_PORT = 2883;
    private static final Pattern URL =
            Pattern.compile(
                    "(?i)(?:\\|\\|_dsc_ob10_dsc_\\|\\|\\s*([^:|]+:[^:|]+?)\\s*\\|\\|_dsc_ob10_dsc_\\|\\|)?"
                            + "\\s*jdbc:(?:mysql|oceanbase)://([^/?]+)(?:/([^/?]*)/?)?(\\?.*)?");

    private final @Nullable String clusterAndTenant;
    private final Endpoint endpoint;
    private final @Nullable String database;
    private final String parameters;

    public JdbcUrl(String text) {
        Matcher url = URL.matcher(text);
        if (!url.matches()) {
            throw new IllegalArgumentException("Use the format jdbc:mysql://host:port/database.");
        }
        this.clusterAndTenant = url.group(1);
        this.endpoint = Endpoint.parse(url.group(2), DEFAULT_PORT);
        this.database = url.group(3) == null || url.group(3).isEmpty() ? null : url.group(3);
        this.parameters = url.group(4) == null ? "" : url.group(4);
    }

    /** Returns "cluster:tenant" from the prefix. */
    public Optional<String> getClusterAndTenant() {
        return Optional.ofNullable(clusterAndTenant);
    }

    public Endpoint getEndpoint() {
        return endpoint;
    }

    public Optional<String> getDatabase() {
        return Optional.ofNullable(database);
    }

    String toDriverUrl() {
        return "jdbc:mysql://" + endpoint + "/" + parameters;
    }
}
