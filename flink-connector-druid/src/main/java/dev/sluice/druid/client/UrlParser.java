package dev.sluice.druid.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.common.client.Endpoint;
import java.net.URI;
import java.net.URLEncoder;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;

/** Parses the address of a Druid service. */
@Internal
public final class UrlParser {
    private static final Pattern URL_PATTERN = Pattern.compile("(?:(\\w+)://)?([^/?#]+)([^?#]*).*");

    /** The path of an address that was copied from the console or a curl command. */
    private static final Pattern PASTED_PATH =
            Pattern.compile("/(unified-console\\.html|druid/(indexer|coordinator|v2)\\b).*|/+$");

    private UrlParser() {}

    /**
     * Returns a URL without a trailing slash. The default port is 80 or 443 if {@code address} has
     * a scheme, and the service's port otherwise.
     */
    public static URI parse(String address, boolean tls, int plainPort, int tlsPort) {
        Matcher matcher = URL_PATTERN.matcher(address.strip());
        if (!matcher.matches()) {
            throw new IllegalArgumentException(
                    "Write an address such as localhost:" + plainPort + ".");
        }
        String scheme = tls ? "https" : "http";
        int defaultPort = tls ? tlsPort : plainPort;
        if (matcher.group(1) != null) {
            scheme = matcher.group(1).toLowerCase(Locale.ROOT);
            if (!scheme.equals("https") && (tls || !scheme.equals("http"))) {
                throw new IllegalArgumentException(
                        tls
                                ? "TLS is enabled, so the scheme must be https."
                                : "The scheme must be http or https.");
            }
            defaultPort = scheme.equals("https") ? 443 : 80;
        }
        return URI.create(
                scheme
                        + "://"
                        + Endpoint.parse(matcher.group(2), defaultPort)
                        + PASTED_PATH.matcher(matcher.group(3)).replaceFirst(""));
    }

    /** Percent-encodes a path segment or a query parameter value. */
    static String encodeComponent(Object text) {
        return URLEncoder.encode(text.toString(), UTF_8).replace("+", "%20");
    }
}
