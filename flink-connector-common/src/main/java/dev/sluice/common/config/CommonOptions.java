package dev.sluice.common.config;

import static org.apache.flink.configuration.ConfigOptions.key;

import dev.sluice.common.client.Secret;
import dev.sluice.common.client.TlsConfig;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;

/** The options that sources and sinks of all connectors share. */
@Internal
public final class CommonOptions {
    /** Turns the key of a secret into the key of the file that holds it. */
    public static final String FILE_SUFFIX = "-file";

    public static final ConfigOption<String> USERNAME =
            key("username")
                    .stringType()
                    .noDefaultValue()
                    .withDescription("The account to log in with.");
    public static final ConfigOption<String> PASSWORD =
            key("password")
                    .stringType()
                    .noDefaultValue()
                    .withDescription("The account's password.");
    public static final ConfigOption<String> PASSWORD_FILE = createFileOption(PASSWORD);

    public static final ConfigOption<Boolean> TLS_ENABLED =
            key("tls.enabled")
                    .booleanType()
                    .defaultValue(false)
                    .withDescription("Connects over TLS and verifies the server's certificate.");
    public static final ConfigOption<String> TLS_TRUSTSTORE =
            key("tls.truststore")
                    .stringType()
                    .noDefaultValue()
                    .withDescription(
                            "A JKS or PKCS12 file of trusted certificates. Default: the JVM's.");
    public static final ConfigOption<String> TLS_TRUSTSTORE_PASSWORD =
            key("tls.truststore-password")
                    .stringType()
                    .noDefaultValue()
                    .withDescription("The truststore's password.");
    public static final ConfigOption<String> TLS_TRUSTSTORE_PASSWORD_FILE =
            createFileOption(TLS_TRUSTSTORE_PASSWORD);

    public static final ConfigOption<String> TIME_ZONE =
            key("time-zone")
                    .stringType()
                    .noDefaultValue()
                    .withFallbackKeys("zone_id")
                    .withDescription(
                            "The time zone of timestamps that have none. Default: table.local-time-zone.");

    public static final List<ConfigOption<?>> LOGIN = List.of(USERNAME, PASSWORD, PASSWORD_FILE);
    public static final List<ConfigOption<?>> TLS =
            List.of(
                    TLS_ENABLED,
                    TLS_TRUSTSTORE,
                    TLS_TRUSTSTORE_PASSWORD,
                    TLS_TRUSTSTORE_PASSWORD_FILE);

    private CommonOptions() {}

    public static ConfigOption<String> createFileOption(ConfigOption<String> secret) {
        return key(secret.key() + FILE_SUFFIX)
                .stringType()
                .noDefaultValue()
                .withDescription(
                        "A file on the cluster that holds the value of '" + secret.key() + "'.");
    }

    public static Optional<Secret> getPassword(OptionReader options) {
        return options.findSecret(PASSWORD, PASSWORD_FILE);
    }

    /**
     * Setting a truststore enables TLS, so that a missing {@code tls.enabled} never means clear
     * text.
     */
    public static Optional<TlsConfig> getTlsConfig(OptionReader options) {
        if (!options.find(TLS_ENABLED).orElse(options.has(TLS_TRUSTSTORE))) {
            options.checkNotSet(TLS_TRUSTSTORE, "when 'tls.enabled' is true");
            return Optional.empty();
        }
        return Optional.of(
                new TlsConfig(
                        options.find(TLS_TRUSTSTORE).orElse(null),
                        options.findSecret(TLS_TRUSTSTORE_PASSWORD, TLS_TRUSTSTORE_PASSWORD_FILE)
                                .orElse(null)));
    }

    public static ZoneId getTimeZone(OptionReader options, ZoneId fallback) {
        return options.parse(TIME_ZONE, CommonOptions::parseZone).orElse(fallback);
    }

    private static ZoneId parseZone(String name) {
        try {
            return ZoneId.of(
                    ZoneId.getAvailableZoneIds().stream()
                            .filter(name::equalsIgnoreCase)
                            .findAny()
                            .orElse(name));
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    "Write a zone such as UTC, +08:00 or Asia/Shanghai.");
        }
    }
}
