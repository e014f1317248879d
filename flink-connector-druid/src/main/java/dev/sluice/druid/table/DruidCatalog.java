package dev.sluice.druid.table;

import dev.sluice.common.config.OptionReader;
import dev.sluice.common.config.Template;
import dev.sluice.common.table.CatalogObjectFactory;
import dev.sluice.common.table.ReadOnlyCatalog;
import dev.sluice.druid.ConnectionConfigParser;
import dev.sluice.druid.DruidOptions;
import dev.sluice.druid.client.DruidConnectionConfig;
import dev.sluice.druid.schema.TimeColumn;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.DataType;

/** Lists each queryable datasource as a table of one database. */
final class DruidCatalog extends ReadOnlyCatalog {
    private static final String DATABASE = "druid";
    private static final Pattern ARRAY = Pattern.compile("ARRAY<(.+)>");

    private final DruidConnectionConfig connectionConfig;

    /** Every table inherits {@code options}. */
    DruidCatalog(String name, Map<String, String> options) {
        super(name, DATABASE, new DruidDynamicTableFactory(options));
        OptionReader reader = OptionReader.of(options, DruidOptions.ALL);
        reader.checkNotSet(DruidOptions.DATASOURCE, "to a table");
        reader.checkNotSet(DruidOptions.TIME_COLUMN, "to a table");

        this.connectionConfig = ConnectionConfigParser.parse(reader);
    }

    @Override
    protected List<String> fetchDatabases() throws IOException {
        // Makes CREATE CATALOG fail for a wrong address or credentials.
        fetchTables(DATABASE);
        return List.of(DATABASE);
    }

    @Override
    protected List<String> fetchTables(String database) throws IOException {
        return connectionConfig.connect().getBroker().getDatasources();
    }

    @Override
    protected Optional<CatalogTable> fetchTable(String database, String datasource)
            throws IOException {
        if (!fetchTables(database).contains(datasource)) {
            return Optional.empty();
        }
        Schema.Builder schema =
                Schema.newBuilder().column(TimeColumn.DRUID_NAME, DataTypes.TIMESTAMP_LTZ(3));
        Map<String, String> columns =
                connectionConfig.connect().getBroker().getColumnTypes(datasource);
        columns.remove(TimeColumn.DRUID_NAME);
        columns.forEach((column, type) -> schema.column(column, toDataType(type)));

        Map<String, String> tableOptions =
                Map.of(
                        FactoryUtil.CONNECTOR.key(),
                        DruidDynamicTableFactory.IDENTIFIER,
                        DruidOptions.DATASOURCE.key(),
                        Template.escape(datasource));
        return Optional.of(CatalogObjectFactory.createTable(schema.build(), tableOptions));
    }

    /** Nested JSON, sketches and columns of mixed types are read as text. */
    private static DataType toDataType(String druidType) {
        Matcher array = ARRAY.matcher(druidType);
        if (array.matches()) {
            return DataTypes.ARRAY(toDataType(array.group(1)));
        }
        return Map.of(
                        "LONG",
                        DataTypes.BIGINT(),
                        "FLOAT",
                        DataTypes.FLOAT(),
                        "DOUBLE",
                        DataTypes.DOUBLE())
                .getOrDefault(druidType, DataTypes.STRING());
    }
}
