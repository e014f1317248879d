package dev.sluice.common.table;

import java.util.Map;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogDatabase;
import org.apache.flink.table.catalog.CatalogTable;

/** Catalog objects that need no class from outside flink-table-common. */
@Internal
public final class CatalogObjectFactory {

    private CatalogObjectFactory() {}

    public static CatalogTable createTable(Schema schema, Map<String, String> options) {
        return CatalogTable.newBuilder().schema(schema).options(options).build();
    }

    static CatalogDatabase createEmptyDatabase() {
        return new CatalogDatabase() {
            @Override
            public Map<String, String> getProperties() {
                return Map.of();
            }

            @Override
            public String getComment() {
                return "";
            }

            @Override
            public CatalogDatabase copy() {
                return this;
            }

            @Override
            public CatalogDatabase copy(Map<String, String> properties) {
                return this;
            }

            @Override
            public Optional<String> getDescription() {
                return Optional.empty();
            }

            @Override
            public Optional<String> getDetailedDescription() {
                return Optional.empty();
            }
        };
    }
}
