package dev.sluice.obhbase.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.alipay.oceanbase.hbase.OHTable;
import com.alipay.oceanbase.rpc.property.Property;
import dev.sluice.common.client.ConnectFailedException;
import dev.sluice.common.client.Secret;
import dev.sluice.obhbase.client.vendor.ClientStaticResources;
import dev.sluice.obhbase.client.vendor.PatchedObTableClient;
import java.io.IOException;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ForkJoinPool;
import org.apache.flink.annotation.Internal;
import org.apache.hadoop.hbase.client.Table;

/** Each connection owns its OceanBase client, since the library's cache never closes one. */
@Internal
public final class OceanBaseConnectionFactory implements ConnectionFactory {
    private static final long serialVersionUID = 1L;

    /** The connector does the retries, and the timeouts allow for a busy machine. */
    private static final Map<String, String> DEFAULTS =
            Map.of(
                    "runtime.max.wait", "10000",
                    "rpc.connect.timeout", "5000",
                    "rpc.connect.try.times", "1",
                    "rpc.login.timeout", "10000",
                    "rpc.login.try.times", "1",
                    "rs.list.acquire.connect.timeout", "2000",
                    "rs.list.acquire.read.timeout", "5000");

    private final ConnectionMode mode;
    private final String database;
    private final String username;
    private final Secret password;
    private final HashMap<String, String> properties = new HashMap<>(DEFAULTS);

    public OceanBaseConnectionFactory(
            ConnectionMode mode,
            String database,
            String username,
            Secret password,
            Map<String, String> properties) {
        this.mode = mode;
        this.database = database;
        this.username = username;
        this.password = password;
        this.properties.putAll(properties);
    }

    /** Rejects an unknown key or an invalid value, which the client would silently ignore. */
    public static void checkProperty(String key, String value) {
        Map<String, Object> defaults = new TreeMap<>();
        for (Property property : Property.values()) {
            if (property.getDefaultObject() != null) {
                defaults.put(property.getKey(), property.getDefaultObject());
            }
        }
        Object example = defaults.get(key);
        if (example == null) {
            throw new IllegalArgumentException(
                    "The client has no such property. It has "
                            + String.join(", ", defaults.keySet())
                            + ".");
        }
        if (!(example instanceof Boolean ? value.matches("(?i)true|false") : isInteger(value))) {
            throw new IllegalArgumentException(
                    "Write a value such as "
                            + example
                            + ", without a unit and 2147483647 at most.");
        }
    }

    private static boolean isInteger(String text) {
        return text.matches("-?\\d+") && new BigInteger(text).bitLength() < Integer.SIZE;
    }

    @Override
    public TableConnection connect(String table) throws Exception {
        // The client's static initializers and threads outlive a job, whose class loader Flink
        // closes. An initializer that fails on it would break all later jobs of the TaskManager.
        Thread thread = Thread.currentThread();
        ClassLoader jobClassLoader = thread.getContextClassLoader();
        thread.setContextClassLoader(OceanBaseConnectionFactory.class.getClassLoader());
        try {
            return openConnection(table);
        } finally {
            thread.setContextClassLoader(jobClassLoader);
        }
    }

    private TableConnection openConnection(String table) throws Exception {
        ClientStaticResources.acquire();
        PatchedObTableClient client = new PatchedObTableClient();
        try {
            configure(client);
            client.init();
            // The executor is unused: see PatchedObTableClient.setRuntimeBatchExecutor.
            return new ClientConnection(
                    client, new OHTable(table.getBytes(UTF_8), client, ForkJoinPool.commonPool()));
        } catch (Exception e) {
            release(client);
            throw e;
        }
    }

    @Override
    public String getUri() {
        return "obhbase://" + mode.getAuthority() + "/" + database;
    }

    @Override
    public ConnectFailedException createConnectFailure(Throwable rootCause) {
        return mode.createConnectFailure(rootCause);
    }

    void configure(PatchedObTableClient client) throws IOException {
        String secret = ConnectionMode.readSecret(password, "password-file");
        mode.configure(client, username, secret);
        client.setDatabase(database);
        client.setFullUserName(username);
        client.setPassword(secret);
        client.getProperties().putAll(properties);
    }

    private static void release(PatchedObTableClient client) throws IOException {
        try {
            client.close();
        } catch (Exception e) {
            throw new IOException("Cannot close the OceanBase client.", e);
        } finally {
            ClientStaticResources.release();
        }
    }

    private static final class ClientConnection implements TableConnection {
        private final PatchedObTableClient client;
        private final OHTable table;

        ClientConnection(PatchedObTableClient client, OHTable table) {
            this.client = client;
            this.table = table;
        }

        @Override
        public Table getTable() {
            return table;
        }

        @Override
        public byte[][] getStartKeys() throws IOException {
            return table.getStartKeys();
        }

        @Override
        public void close() throws IOException {
            release(client);
        }
    }
}
