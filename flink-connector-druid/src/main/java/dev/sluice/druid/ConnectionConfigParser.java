package dev.sluice.druid;

import dev.sluice.common.client.Secret;
import dev.sluice.common.client.TlsConfig;
import dev.sluice.common.config.CommonOptions;
import dev.sluice.common.config.InvalidOptionException;
import dev.sluice.common.config.ListParser;
import dev.sluice.common.config.OptionReader;
import dev.sluice.druid.client.Credentials;
import dev.sluice.druid.client.DruidConnectionConfig;
import dev.sluice.druid.client.UrlParser;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;

/** Parses the addresses, credentials and TLS options. */
@Internal
public final class ConnectionConfigParser {
    private ConnectionConfigParser() {}

    public static DruidConnectionConfig parse(OptionReader options) {
        Optional<TlsConfig> tls = CommonOptions.getTlsConfig(options);
        options.get(DruidOptions.URL);
        List<URI> overlords =
                parseUrls(options, DruidOptions.URL, tls.isPresent(), 8888, 9088).orElseThrow();
        // An address without a scheme never falls back to plain HTTP.
        boolean secure = tls.isPresent() || overlords.get(0).getScheme().equals("https");
        if (secure && !options.find(CommonOptions.TLS_ENABLED).orElse(true)) {
            throw options.createInvalidValueException(
                    DruidOptions.URL,
                    "The URL uses HTTPS, but 'tls.enabled' is false. Change one.");
        }
        return new DruidConnectionConfig(
                parseUrls(options, DruidOptions.URL, secure, 8888, 9088).orElseThrow(),
                parseUrls(options, DruidOptions.COORDINATOR_URL, secure, 8081, 8281)
                        .orElse(overlords),
                parseUrls(options, DruidOptions.BROKER_URL, secure, 8082, 8282).orElse(overlords),
                parseCredentials(options),
                tls.orElse(new TlsConfig(null, null)));
    }

    private static Optional<List<URI>> parseUrls(
            OptionReader options,
            ConfigOption<String> option,
            boolean tls,
            int plainPort,
            int tlsPort) {
        return options.parse(
                option,
                text ->
                        ListParser.split(text).stream()
                                .map(address -> UrlParser.parse(address, tls, plainPort, tlsPort))
                                .collect(Collectors.toList()));
    }

    private static Credentials parseCredentials(OptionReader options) {
        Optional<Secret> token = options.findSecret(DruidOptions.TOKEN, DruidOptions.TOKEN_FILE);
        Optional<Secret> password = CommonOptions.getPassword(options);
        Optional<String> username = options.find(CommonOptions.USERNAME);
        if (token.isPresent() && (username.isPresent() || password.isPresent())) {
            throw new InvalidOptionException(
                    "Option 'token' excludes 'username' and 'password'. Keep one authentication method.");
        }
        if (username.isPresent() != password.isPresent()) {
            throw new InvalidOptionException(
                    "Options 'username' and 'password' require each other. Set both, or neither.");
        }
        return token.map(Credentials::createBearer)
                .or(() ->
                        username.map(name -> Credentials.createBasic(name, password.orElseThrow())))
                .orElse(Credentials.NONE);
    }
}
