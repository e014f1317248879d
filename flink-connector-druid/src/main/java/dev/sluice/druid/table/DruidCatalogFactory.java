package dev.sluice.druid.table;

import dev.sluice.common.config.InvalidOptionException;
import dev.sluice.common.table.InvalidOptionsCatalog;
import dev.sluice.druid.DruidOptions;
import java.util.LinkedHashSet;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.factories.CatalogFactory;

/** The factory of {@code CREATE CATALOG ... WITH ('type' = 'druid')}. */
@Internal
public final class DruidCatalogFactory implements CatalogFactory {
    @Override
    public String factoryIdentifier() {
        return DruidDynamicTableFactory.IDENTIFIER;
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return new LinkedHashSet<>(DruidOptions.ALL);
    }

    @Override
    public Catalog createCatalog(Context context) {
        try {
            return new DruidCatalog(context.getName(), context.getOptions());
        } catch (InvalidOptionException e) {
            return new InvalidOptionsCatalog(context.getName(), new DruidDynamicTableFactory(), e);
        }
    }
}
