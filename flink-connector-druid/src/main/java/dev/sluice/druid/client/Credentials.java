package dev.sluice.druid.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.common.client.Secret;
import java.io.IOException;
import java.io.Serializable;
import java.util.Base64;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Basic or bearer authentication. */
@Internal
public final class Credentials implements Serializable {
    private static final long serialVersionUID = 1L;

    public static final Credentials NONE = new Credentials(null, null);

    private final @Nullable String username;
    private final @Nullable Secret secret;

    private Credentials(@Nullable String username, @Nullable Secret secret) {
        this.username = username;
        this.secret = secret;
    }

    public static Credentials createBasic(String username, Secret password) {
        return new Credentials(username, password);
    }

    public static Credentials createBearer(Secret token) {
        return new Credentials(null, token);
    }

    @Nullable String getAuthorizationHeader() throws IOException {
        if (secret == null) {
            return null;
        }
        if (username != null) {
            byte[] login = (username + ":" + secret.getValue()).getBytes(UTF_8);
            return "Basic " + Base64.getEncoder().encodeToString(login);
        }
        String token = secret.getValue().strip().replaceFirst("(?i)^Bearer +", "");
        if (!token.matches("\\p{Graph}+")) {
            throw new IOException("The token must be printable ASCII without whitespace.");
        }
        return "Bearer " + token;
    }
}
