package dev.sluice.druid.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.common.client.ConnectFailedException;
import dev.sluice.common.client.RetriableException;
import dev.sluice.common.client.RetryPolicy;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Sends requests to the servers of one role, with leader redirects and failover. */
final class ServiceClient {
    private static final int MAX_REDIRECTS = 5;
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 307, 308);
    private static final Set<Integer> RETRIABLE_STATUSES = Set.of(408, 429, 500, 502, 503, 504);

    /** Handles retriable errors. */
    @FunctionalInterface
    interface Retrier {
        HttpResponse run(RetryPolicy.Call<HttpResponse> call) throws IOException;
    }

    private final String role;
    private final String option;
    private final @Nullable String addressOption;
    private final List<URI> servers;
    private final HttpTransport http;
    private final Retrier retrier;
    private final AtomicInteger failureCount = new AtomicInteger();
    private volatile URI currentServer;

    /**
     * @param addressOption the option that lists {@code servers}, or null if Druid reported them
     */
    ServiceClient(
            String role,
            String option,
            @Nullable String addressOption,
            List<URI> servers,
            HttpTransport http,
            Retrier retrier) {
        this.addressOption = addressOption;
        this.role = role;
        this.option = option;
        this.servers = servers;
        this.http = http;
        this.retrier = retrier;
        this.currentServer = servers.get(0);
    }

    /**
     * Returns the address of a server in Druid's metadata, unless it would be a downgrade from TLS.
     */
    Optional<URI> getServerAddress(JsonNode server) {
        if (server.hasNonNull("hostAndTlsPort")) {
            return Optional.of(URI.create("https://" + server.path("hostAndTlsPort").asText()));
        }
        return currentServer.getScheme().equals("https")
                ? Optional.empty()
                : Optional.of(URI.create("http://" + server.path("host").asText()));
    }

    /** Returns a client for {@code server} alone, without retries. */
    ServiceClient forServer(URI server) {
        return new ServiceClient(role, option, null, List.of(server), http, RetryPolicy.Call::call);
    }

    JsonNode get(String path) throws IOException {
        return sendWithRetries(path, null).readJson();
    }

    JsonNode post(String path, JsonNode body) throws IOException {
        return sendWithRetries(path, RequestBody.of(body)).readJson();
    }

    /** Returns a fully read response with status 2xx or one of {@code allowedStatuses}. */
    HttpResponse sendWithRetries(String path, @Nullable RequestBody body, int... allowedStatuses)
            throws IOException {
        return retrier.run(() -> {
            HttpResponse response = sendOnce(path, body, HttpTransport.JSON, allowedStatuses);
            response.readContent();
            return response;
        });
    }

    /** Makes one attempt, and leaves the content to be streamed. */
    HttpResponse sendOnce(
            String path, @Nullable RequestBody body, String accept, int... allowedStatuses)
            throws IOException {
        try {
            HttpResponse response = followRedirects(path, body, accept);
            int status = response.getStatus();
            if (status / 100 == 2
                    || Arrays.stream(allowedStatuses).anyMatch(allowed -> allowed == status)) {
                return response;
            }
            throw toException(response);
        } catch (RetriableException e) {
            currentServer =
                    servers.get(Math.floorMod(failureCount.incrementAndGet(), servers.size()));
            throw e;
        }
    }

    IOException toException(HttpResponse response) throws IOException {
        int status = response.getStatus();
        if (status == 401) {
            // Omits the content, since a gateway may echo the credentials.
            response.close();
            return new DruidRequestException(
                    status,
                    "Druid at "
                            + response.getUrl().getRawAuthority()
                            + " rejected the credentials (401). Check 'username' and 'password', or 'token'.");
        }
        String message = response.formatSummary();
        if (RETRIABLE_STATUSES.contains(status)) {
            return new RetriableException(message);
        }
        if (status == 403) {
            message += " The account lacks a permission; the manual lists those that it needs.";
        } else if (status == 404 || status == 405) {
            message +=
                    String.format(
                            " The server is not a Druid %s. Set '%s' to one, or 'url' to a Router "
                                    + "with its management proxy enabled.",
                            role, option);
        }
        return new DruidRequestException(status, message);
    }

    private HttpResponse followRedirects(String path, @Nullable RequestBody body, String accept)
            throws IOException {
        URI server = currentServer;
        URI url = URI.create(server + path);
        for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
            HttpResponse response;
            try {
                response = http.sendRequest(url, body, accept);
            } catch (ConnectFailedException e) {
                // An address that Druid itself named, such as its leader's, is not misconfigured.
                throw redirects > 0 || addressOption == null || !servers.contains(server)
                        ? new RetriableException(String.valueOf(e.getMessage()))
                        : new ConnectFailedException(
                                String.format(
                                        "%s. Check that Druid is running, and the address in option '%s'.",
                                        e.getMessage(), addressOption));
            }
            String location = response.getHeader("Location");
            if (location == null || !REDIRECTS.contains(response.getStatus())) {
                return response;
            }
            response.close();
            URI next = url.resolve(location);
            if (url.getScheme().equals("https") && !next.getScheme().equals("https")) {
                throw new IOException(
                        String.format(
                                "Druid redirects from %s to %s, which is not encrypted. Enable TLS on"
                                        + " that server.",
                                url.getRawAuthority(), next.getRawAuthority()));
            }
            url = next;
            if (next.toString().endsWith(path)) {
                // Later requests, which may be large, go directly to the leader.
                currentServer =
                        URI.create(
                                next.toString()
                                        .substring(0, next.toString().length() - path.length()));
            }
        }
        throw new RetriableException(
                "Druid's " + role + "s redirect to each other; none is the leader.");
    }
}
