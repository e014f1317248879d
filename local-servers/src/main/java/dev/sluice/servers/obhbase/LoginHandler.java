package dev.sluice.servers.obhbase;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;

/** Checks a login as MySQL's native password method does. */
final class LoginHandler {
    private static final int DISTRIBUTED_EXECUTION = 1;
    private static final int TENANT_ID = 1001;

    private LoginHandler() {}

    static WireWriter handleLogin(WireReader in, ServerVersion version, String password) {
        in.skip(4); // The method, and the client's kind and version.
        in.skipVarInts(4);
        in.skipText(); // The tenant, which a proxy takes from the user's name.
        String user = in.readText();
        byte[] proof = in.readBinary();
        byte[] salt = in.readBinary();
        if (!user.equals(FakeObkvServer.USERNAME)
                || !Arrays.equals(proof, computeProof(password, salt))) {
            throw ObError.PASSWORD_WRONG.toException();
        }
        if (!in.readText().equals(FakeObkvServer.DATABASE)) {
            throw ObError.BAD_DATABASE.toException();
        }
        return new WireWriter()
                .writeVarLong(version.hasDistributedExecution() ? DISTRIBUTED_EXECUTION : 0)
                .writeZeros(2)
                .writeText(version.getBanner())
                .writeText("credential")
                .writeVarLong(TENANT_ID)
                .writeVarLong(1) // The user's id.
                .writeVarLong(1); // The database's id.
    }

    private static byte[] computeProof(String password, byte[] salt) {
        try {
            MessageDigest sha1 = MessageDigest.getInstance("SHA-1");
            byte[] proof = sha1.digest(password.getBytes(UTF_8));
            byte[] stored = sha1.digest(proof);
            sha1.update(salt);
            byte[] mask = sha1.digest(stored);
            for (int i = 0; i < proof.length; i++) {
                proof[i] ^= mask[i];
            }
            return proof;
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
