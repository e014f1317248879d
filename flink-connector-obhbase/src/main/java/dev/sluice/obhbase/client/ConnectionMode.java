package dev.sluice.obhbase.client;

import com.alipay.oceanbase.rpc.ObTableClient;
import dev.sluice.common.client.ConnectFailedException;
import dev.sluice.common.client.Endpoint;
import dev.sluice.common.client.NonRetriableException;
import dev.sluice.common.client.Secret;
import java.io.IOException;
import java.io.Serializable;
import org.apache.flink.annotation.Internal;

/** How the client reaches the servers: through a proxy, or directly. */
@Internal
public abstract class ConnectionMode implements Serializable {
    private static final long serialVersionUID = 1L;

    ConnectionMode() {}

    /** Returns ODP mode. {@code optionKey} is the option that set {@code proxy}. */
    public static ConnectionMode createProxyMode(Endpoint proxy, String optionKey) {
        return new ConnectionMode() {
            private static final long serialVersionUID = 1L;

            @Override
            void configure(ObTableClient client, String username, String password) {
                client.setOdpMode(true);
                client.setOdpAddr(proxy.getHost());
                client.setOdpPort(proxy.getPort());
            }

            @Override
            String getAuthority() {
                return proxy.toString();
            }

            @Override
            String getOptionKey() {
                return optionKey;
            }
        };
    }

    abstract void configure(ObTableClient client, String username, String password)
            throws IOException;

    /** Returns the host and port of the first server to contact. */
    abstract String getAuthority();

    /** Returns the key of the option that set {@link #getAuthority}. */
    abstract String getOptionKey();

    /** The result has no cause, since Flink's SQL client prints only the root cause. */
    final ConnectFailedException createConnectFailure(Throwable rootCause) {
        return new ConnectFailedException(
                String.format(
                        "Cannot connect to OceanBase at %s: %s. Check '%s', and that the server is running.",
                        getAuthority(), rootCause, getOptionKey()));
    }

    /** An unreadable secret file is a configuration error, and is not retried. */
    static String readSecret(Secret secret, String fileOptionKey) throws NonRetriableException {
        try {
            return secret.getValue();
        } catch (IOException e) {
            throw new NonRetriableException(e.getMessage() + " Check '" + fileOptionKey + "'.");
        }
    }
}
