package dev.sluice.obhbase.client;

import static java.util.Objects.requireNonNull;

import com.alipay.oceanbase.rpc.ObTableClient;
import com.mysql.cj.jdbc.NonRegisteringDriver;
import dev.sluice.common.client.NonRetriableException;
import dev.sluice.common.client.Secret;
import java.io.IOException;
import java.net.URI;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Direct mode: a config server lists the root servers, whose system tables locate the data. */
@Internal
public final class DirectConnectionMode extends ConnectionMode {
    private static final long serialVersionUID = 1L;
    private static final String DISCOVERY_TIMEOUT_MILLIS = "10000";
    private static final String CONNECTION_ERROR_STATE_PREFIX = "08";

    private final @Nullable URI configUrl;
    private final @Nullable JdbcUrl jdbcUrl;
    private final String sysUsername;
    private final Secret sysPassword;

    /** If {@code configUrl} is null, it is queried from the server at {@code jdbcUrl}. */
    public DirectConnectionMode(
            @Nullable URI configUrl,
            @Nullable JdbcUrl jdbcUrl,
            String sysUsername,
            Secret sysPassword) {
        this.configUrl = configUrl;
        this.jdbcUrl = jdbcUrl;
        this.sysUsername = sysUsername;
        this.sysPassword = sysPassword;
    }

    @Override
    void configure(ObTableClient client, String username, String password) throws IOException {
        String url =
                configUrl == null ? discoverConfigUrl(username, password) : configUrl.toString();
        // The client requires this parameter. The actual database is set afterwards.
        if (!url.matches("(?i).*[?&]database=.*")) {
            url += (url.contains("?") ? "&" : "?") + "database=default";
        }
        client.setParamURL(url);
        client.setSysUserName(sysUsername);
        client.setSysPassword(readSecret(sysPassword, "sys-password-file"));
    }

    @Override
    String getAuthority() {
        return configUrl == null
                ? requireNonNull(jdbcUrl).getEndpoint().toString()
                : configUrl.getRawAuthority();
    }

    @Override
    String getOptionKey() {
        return configUrl == null ? "jdbc-url" : "config-url";
    }

    private String discoverConfigUrl(String username, String password) throws IOException {
        Properties login = new Properties();
        login.setProperty("user", username);
        login.setProperty("password", password);
        login.setProperty("connectTimeout", DISCOVERY_TIMEOUT_MILLIS);
        login.setProperty("socketTimeout", DISCOVERY_TIMEOUT_MILLIS);
        try (Connection connection =
                        new NonRegisteringDriver()
                                .connect(requireNonNull(jdbcUrl).toDriverUrl(), login);
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SHOW PARAMETERS LIKE 'obconfig_url'")) {
            String url = rows.next() ? rows.getString("value") : null;
            if (url == null || url.isBlank()) {
                throw new NonRetriableException(
                        "The cluster at "
                                + getAuthority()
                                + " has no obconfig_url. Set 'config-url',"
                                + " or 'odp-address' to use a proxy.");
            }
            return url.strip();
        } catch (SQLException e) {
            throw String.valueOf(e.getSQLState()).startsWith(CONNECTION_ERROR_STATE_PREFIX)
                    ? createConnectFailure(ExceptionClassifier.getRootCause(e))
                    : new NonRetriableException(
                            "Cannot query OceanBase at "
                                    + getAuthority()
                                    + " for the config URL: "
                                    + e.getMessage());
        }
    }
}
