package dev.sluice.obhbase;

import static dev.sluice.common.config.CommonOptions.USERNAME;
import static dev.sluice.obhbase.ObHBaseOptions.CONFIG_URL;
import static dev.sluice.obhbase.ObHBaseOptions.DATABASE;
import static dev.sluice.obhbase.ObHBaseOptions.HIGH_WATERMARK;
import static dev.sluice.obhbase.ObHBaseOptions.JDBC_URL;
import static dev.sluice.obhbase.ObHBaseOptions.LOW_WATERMARK;
import static dev.sluice.obhbase.ObHBaseOptions.ODP_ADDRESS;
import static dev.sluice.obhbase.ObHBaseOptions.ODP_MODE;
import static dev.sluice.obhbase.ObHBaseOptions.PROPERTIES;
import static dev.sluice.obhbase.ObHBaseOptions.RPC_TIMEOUT;
import static dev.sluice.obhbase.ObHBaseOptions.SYS_PASSWORD;
import static dev.sluice.obhbase.ObHBaseOptions.SYS_PASSWORD_FILE;
import static dev.sluice.obhbase.ObHBaseOptions.SYS_USERNAME;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.common.client.Endpoint;
import dev.sluice.common.client.Secret;
import dev.sluice.common.config.CommonOptions;
import dev.sluice.common.config.InvalidOptionException;
import dev.sluice.common.config.OptionReader;
import dev.sluice.obhbase.client.ConnectionMode;
import dev.sluice.obhbase.client.DirectConnectionMode;
import dev.sluice.obhbase.client.JdbcUrl;
import dev.sluice.obhbase.client.OceanBaseConnectionFactory;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;

/** Parses the address, login and client options. */
@Internal
public final class ConnectionConfigParser {
    private static final int DEFAULT_PROXY_PORT = 2885;
    private static final Pattern DATABASE_IN_URL = Pattern.compile("(?i)[?&]database=([^&]+)");
    private static final Pattern COLON_FORM = Pattern.compile("([^:@#]+):([^:@#]+):([^:@#]+)");
    private static final Pattern FULL_NAME = Pattern.compile("[^@#]+@[^@#]+#[^@#]+");
    private static final Secret NO_PASSWORD = Secret.of("");

    private final OptionReader options;
    private final Optional<JdbcUrl> jdbcUrl;
    private final Optional<URI> configUrl;

    private ConnectionConfigParser(OptionReader options) {
        this.options = options;
        this.jdbcUrl = options.parse(JDBC_URL, JdbcUrl::new);
        this.configUrl = options.parse(CONFIG_URL, ConnectionConfigParser::parseConfigUrl);
    }

    public static OceanBaseConnectionFactory parse(OptionReader options) {
        return new ConnectionConfigParser(options).createConnectionFactory();
    }

    private OceanBaseConnectionFactory createConnectionFactory() {
        boolean proxy = options.find(ODP_MODE).orElse(options.has(ODP_ADDRESS));
        return new OceanBaseConnectionFactory(
                proxy ? parseProxyMode() : parseDirectMode(),
                parseDatabase(),
                parseUsername(proxy),
                CommonOptions.getPassword(options).orElse(NO_PASSWORD),
                parseProperties());
    }

    private ConnectionMode parseProxyMode() {
        if (options.has(ODP_ADDRESS)) {
            options.checkMutuallyExclusive(ODP_ADDRESS, CONFIG_URL);
        } else if (jdbcUrl.isPresent()) {
            return ConnectionMode.createProxyMode(jdbcUrl.get().getEndpoint(), JDBC_URL.key());
        }
        List<Endpoint> proxies = options.getEndpoints(ODP_ADDRESS, DEFAULT_PROXY_PORT);
        if (proxies.size() > 1) {
            throw options.createInvalidValueException(
                    ODP_ADDRESS, "Set one address. Several proxies need a load balancer.");
        }
        return ConnectionMode.createProxyMode(proxies.get(0), ODP_ADDRESS.key());
    }

    private ConnectionMode parseDirectMode() {
        options.checkNotSet(ODP_ADDRESS, "when 'odp-mode' is true or left out");
        if (configUrl.isEmpty() && jdbcUrl.isEmpty()) {
            throw new InvalidOptionException(
                    "No address is set. Set 'odp-address' to use a proxy, or 'config-url'"
                            + " or 'jdbc-url' to connect directly.");
        }
        return new DirectConnectionMode(
                configUrl.orElse(null),
                jdbcUrl.orElse(null),
                options.get(SYS_USERNAME),
                options.findSecret(SYS_PASSWORD, SYS_PASSWORD_FILE).orElse(NO_PASSWORD));
    }

    /** Returns the 'database' option, or else the database in one of the URLs. */
    private String parseDatabase() {
        return options.find(DATABASE)
                .or(() ->
                        configUrl
                                .map(url -> DATABASE_IN_URL.matcher(url.toString()))
                                .filter(Matcher::find)
                                .map(matcher -> URLDecoder.decode(matcher.group(1), UTF_8)))
                .or(() -> jdbcUrl.flatMap(JdbcUrl::getDatabase))
                .orElseGet(() -> options.get(DATABASE));
    }

    /** Normalizes the username to user@tenant#cluster. */
    private String parseUsername(boolean proxy) {
        String configuredName = options.get(USERNAME);
        Matcher colonForm =
                COLON_FORM.matcher(
                        jdbcUrl.flatMap(JdbcUrl::getClusterAndTenant)
                                .filter(prefix -> !configuredName.contains(":"))
                                .map(prefix -> prefix + ":" + configuredName)
                                .orElse(configuredName));
        String name = colonForm.matches() ? colonForm.replaceFirst("$3@$2#$1") : configuredName;
        if (!proxy && !FULL_NAME.matcher(name).matches()) {
            throw options.createInvalidValueException(
                    USERNAME,
                    "Direct mode needs the tenant and the cluster: write user@tenant#cluster.");
        }
        return name;
    }

    private Map<String, String> parseProperties() {
        Map<String, String> properties = options.getPrefixedEntries(PROPERTIES);
        for (ConfigOption<Integer> option : List.of(RPC_TIMEOUT, HIGH_WATERMARK, LOW_WATERMARK)) {
            properties.put(
                    option.key().substring(PROPERTIES.key().length() + 1),
                    String.valueOf(options.getIntAtLeast(option, 1)));
        }
        int low = options.get(LOW_WATERMARK);
        int high = options.get(HIGH_WATERMARK);
        if (low > high) {
            throw options.has(LOW_WATERMARK)
                    ? options.createInvalidValueException(
                            LOW_WATERMARK,
                            "The value must not exceed the high watermark, " + high + ".")
                    : options.createInvalidValueException(
                            HIGH_WATERMARK,
                            "The value must be at least the low watermark, " + low + ".");
        }
        // The server times out first, so a timed-out request cannot overwrite a later one.
        properties.putIfAbsent(
                "rpc.operation.timeout", String.valueOf(options.get(RPC_TIMEOUT) * 2L / 3));
        properties.replaceAll((key, value) -> value.strip());
        properties.forEach((key, value) -> {
            try {
                OceanBaseConnectionFactory.checkProperty(key, value);
            } catch (IllegalArgumentException e) {
                throw new InvalidOptionException(
                        "Invalid option 'properties." + key + "'. " + e.getMessage());
            }
        });
        return properties;
    }

    private static URI parseConfigUrl(String text) {
        String formatHint =
                "Use the result of SHOW PARAMETERS LIKE 'obconfig_url', such as"
                        + " http://host:8080/services?Action=ObRootServiceInfo&ObRegion=cluster.";
        try {
            URI url = new URI(text.contains("://") ? text : "http://" + text);
            if (url.getRawAuthority() == null
                    || !url.getScheme().matches("(?i)https?")
                    || (url.getRawQuery() != null
                            && !url.getRawQuery().matches("([^&=]+=[^&=]+(&|$))+"))) {
                throw new IllegalArgumentException(formatHint);
            }
            return url;
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException(formatHint, e);
        }
    }
}
