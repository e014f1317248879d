package dev.sluice.common.client;

import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The certificates to trust. Verification cannot be disabled. */
@Internal
public final class TlsConfig implements Serializable {
    private static final long serialVersionUID = 1L;

    private final @Nullable String truststore;
    private final @Nullable Secret password;

    /** If {@code truststore} is null, the JVM's default truststore applies. */
    public TlsConfig(@Nullable String truststore, @Nullable Secret password) {
        this.truststore = truststore;
        this.password = password;
    }

    public SSLContext createContext() throws IOException {
        try {
            if (truststore == null) {
                return SSLContext.getDefault();
            }
            char[] secret = password == null ? null : password.getValue().toCharArray();
            TrustManagerFactory trust =
                    TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(KeyStore.getInstance(new File(truststore), secret));
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
            throw new IOException(
                    "Cannot open the JKS or PKCS12 truststore "
                            + truststore
                            + ": "
                            + e.getMessage());
        }
    }

    /**
     * Layers TLS over a connected socket, and verifies the certificate against the host of {@code
     * server}.
     */
    public static SSLSocket performHandshake(SSLContext context, Socket socket, Endpoint server)
            throws IOException {
        SSLSocket secureSocket =
                (SSLSocket)
                        context.getSocketFactory()
                                .createSocket(socket, server.getHost(), server.getPort(), true);
        SSLParameters parameters = secureSocket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        secureSocket.setSSLParameters(parameters);
        secureSocket.startHandshake();
        return secureSocket;
    }
}
