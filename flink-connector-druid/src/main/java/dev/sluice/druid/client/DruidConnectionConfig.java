package dev.sluice.druid.client;

import dev.sluice.common.client.RetriableException;
import dev.sluice.common.client.RetryPolicy;
import dev.sluice.common.client.TlsConfig;
import java.io.Serializable;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.annotation.Internal;

/** The addresses, credentials and TLS settings of a cluster. */
@Internal
public final class DruidConnectionConfig implements Serializable {
    private static final long serialVersionUID = 1L;

    final ArrayList<URI> overlords;
    final ArrayList<URI> coordinators;
    final ArrayList<URI> brokers;
    final Credentials credentials;
    final TlsConfig tls;

    public DruidConnectionConfig(
            List<URI> overlords,
            List<URI> coordinators,
            List<URI> brokers,
            Credentials credentials,
            TlsConfig tls) {
        this.overlords = new ArrayList<>(overlords);
        this.coordinators = new ArrayList<>(coordinators);
        this.brokers = new ArrayList<>(brokers);
        this.credentials = credentials;
        this.tls = tls;
    }

    /** Returns the lineage namespace. */
    public String getNamespace() {
        return "druid://" + overlords.get(0).getRawAuthority();
    }

    /** Returns a client whose calls throw {@link RetriableException} for the caller to retry. */
    public DruidClient connect() {
        return new DruidClient(this, RetryPolicy.Call::call);
    }

    /** Returns a client that retries after a {@link RetriableException}. */
    public DruidClient connect(RetryPolicy retryPolicy, Runnable onRetry) {
        return new DruidClient(this, call -> retryPolicy.call(call, onRetry));
    }
}
