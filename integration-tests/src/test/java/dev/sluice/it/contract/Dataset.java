package dev.sluice.it.contract;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.it.ConnectorFixture;
import dev.sluice.it.SharedServers;
import dev.sluice.it.iotdb.IoTDBAdmin;
import dev.sluice.servers.obhbase.FakeObkvServer;
import dev.sluice.servers.obhbase.FakeTable;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/**
 * A path, table or datasource that one test owns, and a Flink table of the same name over it. The
 * table's key is the columns {@code dev} and {@code ts}. Every option that can is left at its
 * default.
 */
record Dataset(Database database, String name) {
    static final String COLUMNS = "ts BIGINT, dev STRING, a BIGINT, b BIGINT";

    private static final String IOTDB_DATABASE = "contract";
    private static final String IOTDB_USER = "contract";
    private static final AtomicInteger COUNTER = new AtomicInteger();

    static {
        // Only the privileges that the manual names.
        IoTDBAdmin.executeOnTree(
                "CREATE DATABASE root." + IOTDB_DATABASE,
                "CREATE USER %s '%s'".formatted(IOTDB_USER, ConnectorFixture.PASSWORD),
                "GRANT READ_DATA, READ_SCHEMA, WRITE_DATA, WRITE_SCHEMA ON root.%s.** TO USER %s"
                        .formatted(IOTDB_DATABASE, IOTDB_USER),
                "GRANT SYSTEM ON root.** TO USER " + IOTDB_USER);
        IoTDBAdmin.executeOnTables(
                IOTDB_DATABASE,
                "CREATE DATABASE " + IOTDB_DATABASE,
                "GRANT SELECT, INSERT, DELETE, CREATE ON DATABASE %s TO USER %s"
                        .formatted(IOTDB_DATABASE, IOTDB_USER));
    }

    /** Creates an empty dataset. */
    static Dataset create(Database database) {
        Dataset dataset = allocate(database);
        if (database == Database.OBHBASE) {
            dataset.createObkvTable("f");
        }
        return dataset;
    }

    static List<Dataset> createAll(List<Database> databases) {
        return databases.stream().map(Dataset::create).toList();
    }

    /** Returns an unused name, without creating anything on the server. */
    static Dataset allocate(Database database) {
        return new Dataset(
                database,
                database.name().toLowerCase(Locale.ROOT) + "_" + COUNTER.incrementAndGet());
    }

    FakeTable createObkvTable(String... families) {
        return SharedServers.getObkv().createTable(name, families);
    }

    String formatDdl() {
        return formatDdl(COLUMNS);
    }

    String formatDdl(String columns) {
        return "CREATE TABLE %s (%s%s) WITH (%s)"
                .formatted(
                        name,
                        columns,
                        database.isKeyed() ? ", PRIMARY KEY (dev, ts) NOT ENFORCED" : "",
                        formatOptions());
    }

    /** Declares an IoTDB tree table without {@code time-column}, which stores processing time. */
    String formatProcessingTimeDdl() {
        return "CREATE TABLE %s (dev STRING, a BIGINT, b BIGINT) WITH (%s)"
                .formatted(name, formatTreeOptions());
    }

    /** Returns the rows of {@link #COLUMNS} by the database's own query language, as CSV lines. */
    List<String> queryStoredRows() {
        String path = getTreePath() + ".";
        return switch (database) {
            case IOTDB_TREE ->
                    IoTDBAdmin.queryTree("SELECT a, b FROM " + path + "** ALIGN BY DEVICE").stream()
                            .map(row -> row.replace(path, ""))
                            .toList();
            case IOTDB_TABLE ->
                    IoTDBAdmin.queryTables(
                            IOTDB_DATABASE,
                            "SELECT time, dev, a, b FROM " + IOTDB_DATABASE + "." + name);
            case DRUID_INLINE, DRUID_STAGED, DRUID_SEGMENTS ->
                    SharedServers.getDruid()
                            .createClient()
                            .queryNative(
                                    name,
                                    "scan",
                                    "'columns':['__time','dev','a','b'],'resultFormat':'compactedList'")
                            .valueStream()
                            .flatMap(batch -> batch.path("events").valueStream())
                            .map(row ->
                                    row.valueStream()
                                            .map(JsonNode::asText)
                                            .collect(Collectors.joining(",")))
                            .toList();
            case OBHBASE ->
                    throw new UnsupportedOperationException(
                            "The fake OBKV server has no query language.");
        };
    }

    private String formatOptions() {
        return switch (database) {
            case IOTDB_TREE -> formatTreeOptions() + ", 'time-column' = 'ts'";
            case IOTDB_TABLE ->
                    formatIoTDBOptions()
                            + ", 'model' = 'table', 'database' = '%s', 'table-name' = '%s', 'tag-columns' = 'dev', 'time-column' = 'ts'"
                                    .formatted(IOTDB_DATABASE, name);
            case OBHBASE ->
                    """
                    'connector' = 'obhbase', 'odp-address' = '%s', 'database' = '%s', 'username' = '%s', 'password' = '%s',
                    'table-name' = '%s', 'column-family' = 'f', 'rowkey' = '{dev}_{ts}'
                    """
                            .formatted(
                                    SharedServers.getObkv().getAddress(),
                                    FakeObkvServer.DATABASE,
                                    FakeObkvServer.USERNAME,
                                    ConnectorFixture.PASSWORD,
                                    name);
            case DRUID_INLINE -> formatDruidOptions();
            case DRUID_STAGED ->
                    formatDruidOptions()
                            + ", 'sink.staging-path' = '%s'"
                                    .formatted(SharedServers.getDruid().getStagingPath());
            case DRUID_SEGMENTS ->
                    formatDruidOptions()
                            + ", 'sink.deep-storage-path' = '%s'"
                                    .formatted(SharedServers.getDruid().getDeepStoragePath());
        };
    }

    private String formatTreeOptions() {
        return formatIoTDBOptions()
                + ", 'path' = '%s', 'device-column' = 'dev'".formatted(getTreePath());
    }

    private String getTreePath() {
        return "root." + IOTDB_DATABASE + "." + name;
    }

    private static String formatIoTDBOptions() {
        return "'connector' = 'iotdb', 'node-urls' = '%s', 'username' = '%s', 'password' = '%s'"
                .formatted(
                        SharedServers.getIoTDB().getNodeUrls(),
                        IOTDB_USER,
                        ConnectorFixture.PASSWORD);
    }

    private String formatDruidOptions() {
        return "'connector' = 'druid', 'url' = '%s', 'datasource' = '%s', 'time-column' = 'ts'"
                .formatted(SharedServers.getDruid().getUrl(), name);
    }
}
