package dev.sluice.iotdb.table;

import dev.sluice.common.config.InvalidOptionException;
import dev.sluice.common.config.OptionReader;
import dev.sluice.common.table.InvalidOptionsCatalog;
import dev.sluice.iotdb.ConnectionConfigParser;
import dev.sluice.iotdb.IoTDBOptions;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.catalog.CommonCatalogOptions;
import org.apache.flink.table.factories.CatalogFactory;

/** The factory for {@code CREATE CATALOG ... WITH ('type' = 'iotdb')}. */
@Internal
public final class IoTDBCatalogFactory implements CatalogFactory {
    private static final ConfigOption<String> DEFAULT_DATABASE =
            ConfigOptions.key(CommonCatalogOptions.DEFAULT_DATABASE_KEY)
                    .stringType()
                    .noDefaultValue()
                    .withDescription("The database that USE CATALOG selects. Default: the first.");

    @Override
    public String factoryIdentifier() {
        return IoTDBDynamicTableFactory.IDENTIFIER;
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        Set<ConfigOption<?>> options = new LinkedHashSet<>(IoTDBOptions.CONNECTION);
        options.add(DEFAULT_DATABASE);
        return options;
    }

    @Override
    public Catalog createCatalog(Context context) {
        try {
            OptionReader options = OptionReader.of(context.getOptions(), optionalOptions());
            Map<String, String> connection = new HashMap<>(context.getOptions());
            connection.remove(DEFAULT_DATABASE.key());
            return new IoTDBCatalog(
                    context.getName(),
                    options.find(DEFAULT_DATABASE).orElse(null),
                    ConnectionConfigParser.parse(options, ZoneOffset.UTC),
                    connection);
        } catch (InvalidOptionException e) {
            return new InvalidOptionsCatalog(context.getName(), new IoTDBDynamicTableFactory(), e);
        }
    }
}
