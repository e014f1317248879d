package dev.sluice.iotdb.table;

import dev.sluice.common.config.ListParser;
import dev.sluice.common.config.Template;
import dev.sluice.common.table.CatalogObjectFactory;
import dev.sluice.common.table.ReadOnlyCatalog;
import dev.sluice.iotdb.IoTDBOptions;
import dev.sluice.iotdb.client.Connection;
import dev.sluice.iotdb.client.IoTDBConnectionConfig;
import dev.sluice.iotdb.client.IoTDBServerException;
import dev.sluice.iotdb.client.Session;
import dev.sluice.iotdb.client.SqlEscaper;
import dev.sluice.iotdb.client.TableSchema;
import dev.sluice.iotdb.client.TreePaths;
import dev.sluice.iotdb.schema.TypeMapping;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.factories.FactoryUtil;
import org.jspecify.annotations.Nullable;

/** Lists the databases of both models. A tree-model database's name starts with "root.". */
final class IoTDBCatalog extends ReadOnlyCatalog {
    private static final String TABLE_MODEL_VIEWS = "information_schema";

    private final @Nullable String defaultDatabase;
    private final IoTDBConnectionConfig config;

    /** The connection options go to the factory, so that SHOW CREATE TABLE shows no secret. */
    IoTDBCatalog(
            String name,
            @Nullable String defaultDatabase,
            IoTDBConnectionConfig config,
            Map<String, String> connectionOptions) {
        super(name, "default", new IoTDBDynamicTableFactory(connectionOptions));
        this.defaultDatabase = defaultDatabase;
        this.config = config;
    }

    @Override
    public String getDefaultDatabase() {
        return defaultDatabase != null
                ? defaultDatabase
                : listDatabases().stream().findFirst().orElse(super.getDefaultDatabase());
    }

    @Override
    protected List<String> fetchDatabases() throws IOException {
        List<String> databases;
        try (Connection tree = new Connection(config)) {
            databases = tree.getSession().query("SHOW DATABASES").readFirstColumn();
        }
        // A 1.3 server ignores the dialect, and lists its tree databases again.
        try (Connection tables = new Connection(config.forTableModel(TABLE_MODEL_VIEWS))) {
            databases.addAll(tables.getSession().query("SHOW DATABASES").readFirstColumn());
        }
        return databases.stream()
                .filter(name -> !name.equals(TABLE_MODEL_VIEWS) && !name.startsWith("root.__"))
                .distinct()
                .sorted()
                .collect(Collectors.toList());
    }

    @Override
    protected List<String> fetchTables(String database) throws IOException {
        try (Connection connection = connect(database)) {
            return isTree(database)
                    ? TreeModelCatalogReader.listTables(connection.getSession(), database)
                    : connection
                            .getSession()
                            .query("SHOW TABLES FROM " + SqlEscaper.quoteIdentifier(database))
                            .readFirstColumn();
        }
    }

    @Override
    protected Optional<CatalogTable> fetchTable(String database, String table) throws IOException {
        try (Connection connection = connect(database)) {
            return isTree(database)
                    ? TreeModelCatalogReader.findTable(connection.getSession(), database, table)
                    : Optional.of(describeTable(connection.getSession(), database, table));
        } catch (IoTDBServerException e) {
            if (e.isMissingTable()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private static CatalogTable describeTable(Session session, String database, String table)
            throws IOException {
        TableSchema stored = TableSchema.fetch(session, database, table);
        Schema.Builder schema = Schema.newBuilder();
        stored.getTypes()
                .forEach((name, type) ->
                        schema.column(name, TypeMapping.toFlink(type, session.getPrecision())));
        Map<String, String> options = new TreeMap<>();
        options.put(FactoryUtil.CONNECTOR.key(), IoTDBDynamicTableFactory.IDENTIFIER);
        options.put(IoTDBOptions.MODEL.key(), "table");
        options.put(IoTDBOptions.DATABASE.key(), Template.escape(database));
        options.put(IoTDBOptions.TABLE_NAME.key(), Template.escape(table));
        options.put(IoTDBOptions.TIME_COLUMN.key(), stored.getTimeColumn());
        Map.of(
                        IoTDBOptions.TAG_COLUMNS,
                        TableSchema.Category.TAG,
                        IoTDBOptions.ATTRIBUTE_COLUMNS,
                        TableSchema.Category.ATTRIBUTE)
                .forEach((option, category) -> {
                    if (!stored.getColumns(category).isEmpty()) {
                        options.put(
                                option.key(),
                                ListParser.join(
                                        stored.getColumns(category).toArray(new String[0])));
                    }
                });
        return CatalogObjectFactory.createTable(schema.build(), options);
    }

    private Connection connect(String database) {
        return new Connection(isTree(database) ? config : config.forTableModel(database));
    }

    private static boolean isTree(String database) {
        return database.startsWith(TreePaths.ROOT + ".");
    }
}
