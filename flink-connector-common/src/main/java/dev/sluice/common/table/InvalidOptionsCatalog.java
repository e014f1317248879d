package dev.sluice.common.table;

import dev.sluice.common.config.InvalidOptionException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.catalog.CatalogTable;

/**
 * A catalog with an invalid option, which fails when it is opened; see {@link InvalidOptionsTable}.
 */
@Internal
public final class InvalidOptionsCatalog extends ReadOnlyCatalog {
    private final String reason;

    public InvalidOptionsCatalog(
            String name, AbstractDynamicTableFactory tableFactory, InvalidOptionException reason) {
        super(name, "default", tableFactory);
        this.reason = String.valueOf(reason.getMessage());
    }

    @Override
    protected List<String> fetchDatabases() throws IOException {
        throw new IOException(reason);
    }

    @Override
    protected List<String> fetchTables(String database) throws IOException {
        throw new IOException(reason);
    }

    @Override
    protected Optional<CatalogTable> fetchTable(String database, String table) throws IOException {
        throw new IOException(reason);
    }
}
