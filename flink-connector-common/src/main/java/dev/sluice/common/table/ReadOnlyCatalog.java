package dev.sluice.common.table;

import dev.sluice.common.client.RetryPolicy;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogDatabase;
import org.apache.flink.table.catalog.CatalogFunction;
import org.apache.flink.table.catalog.CatalogPartition;
import org.apache.flink.table.catalog.CatalogPartitionSpec;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.exceptions.CatalogException;
import org.apache.flink.table.catalog.exceptions.DatabaseNotExistException;
import org.apache.flink.table.catalog.exceptions.FunctionNotExistException;
import org.apache.flink.table.catalog.exceptions.PartitionNotExistException;
import org.apache.flink.table.catalog.exceptions.TableNotExistException;
import org.apache.flink.table.catalog.stats.CatalogColumnStatistics;
import org.apache.flink.table.catalog.stats.CatalogTableStatistics;
import org.apache.flink.table.expressions.Expression;
import org.apache.flink.table.factories.Factory;

/**
 * A catalog that lists the tables of a database, which can be read and written without DDL. It
 * supports no DDL, views, partitions, functions or statistics.
 */
@Internal
public abstract class ReadOnlyCatalog implements Catalog {
    /** Six seconds of retries: a statement is interactive, but a healthy server drops requests. */
    private static final RetryPolicy RETRY = RetryPolicy.withDefaultBackoff(6);

    private final String name;
    private final String defaultDatabase;
    private final AbstractDynamicTableFactory tableFactory;

    protected ReadOnlyCatalog(
            String name, String defaultDatabase, AbstractDynamicTableFactory tableFactory) {
        this.name = name;
        this.defaultDatabase = defaultDatabase;
        this.tableFactory = tableFactory;
    }

    protected abstract List<String> fetchDatabases() throws IOException;

    /** Called for a database that exists. */
    protected abstract List<String> fetchTables(String database) throws IOException;

    /**
     * Called for a database that exists. Build the result with {@link
     * CatalogObjectFactory#createTable}.
     */
    protected abstract Optional<CatalogTable> fetchTable(String database, String table)
            throws IOException;

    @Override
    public final Optional<Factory> getFactory() {
        return Optional.of(tableFactory);
    }

    @Override
    public String getDefaultDatabase() {
        return defaultDatabase;
    }

    @Override
    public void open() {
        try {
            // Fails CREATE CATALOG on a wrong address or password.
            listDatabases();
        } catch (CatalogException e) {
            // Flink wraps a CatalogException in a message that lists the options, password
            // included.
            ValidationException failure = new ValidationException(e.getMessage());
            failure.addSuppressed(e);
            throw failure;
        }
    }

    @Override
    public void close() {}

    @Override
    public final List<String> listDatabases() {
        return callMetadata(this::fetchDatabases);
    }

    @Override
    public boolean databaseExists(String database) {
        return listDatabases().contains(database);
    }

    @Override
    public final CatalogDatabase getDatabase(String database) throws DatabaseNotExistException {
        checkDatabaseExists(database);
        return CatalogObjectFactory.createEmptyDatabase();
    }

    @Override
    public final List<String> listTables(String database) throws DatabaseNotExistException {
        checkDatabaseExists(database);
        return callMetadata(() -> fetchTables(database));
    }

    @Override
    public final CatalogBaseTable getTable(ObjectPath path) throws TableNotExistException {
        CatalogTable table =
                findTable(path).orElseThrow(() -> new TableNotExistException(name, path));
        Map<String, String> options = new TreeMap<>(tableFactory.getMaskedCatalogOptions());
        options.putAll(table.getOptions());
        return table.copy(options);
    }

    @Override
    public final boolean tableExists(ObjectPath path) {
        return findTable(path).isPresent();
    }

    private Optional<CatalogTable> findTable(ObjectPath path) {
        return databaseExists(path.getDatabaseName())
                ? callMetadata(() -> fetchTable(path.getDatabaseName(), path.getObjectName()))
                : Optional.empty();
    }

    private void checkDatabaseExists(String database) throws DatabaseNotExistException {
        if (!databaseExists(database)) {
            throw new DatabaseNotExistException(name, database);
        }
    }

    private <R> R callMetadata(RetryPolicy.Call<R> request) {
        try {
            return RETRY.call(request, () -> {});
        } catch (IOException e) {
            CatalogException failure =
                    new CatalogException("Catalog " + name + ": " + e.getMessage());
            failure.addSuppressed(e);
            throw failure;
        }
    }

    @Override
    public List<String> listViews(String database) {
        return List.of();
    }

    @Override
    public List<CatalogPartitionSpec> listPartitions(ObjectPath path) {
        return List.of();
    }

    @Override
    public List<CatalogPartitionSpec> listPartitions(
            ObjectPath path, CatalogPartitionSpec partition) {
        return List.of();
    }

    @Override
    public List<CatalogPartitionSpec> listPartitionsByFilter(
            ObjectPath path, List<Expression> filters) {
        return List.of();
    }

    @Override
    public CatalogPartition getPartition(ObjectPath path, CatalogPartitionSpec partition)
            throws PartitionNotExistException {
        throw new PartitionNotExistException(name, path, partition);
    }

    @Override
    public boolean partitionExists(ObjectPath path, CatalogPartitionSpec partition) {
        return false;
    }

    @Override
    public List<String> listFunctions(String database) {
        return List.of();
    }

    @Override
    public CatalogFunction getFunction(ObjectPath path) throws FunctionNotExistException {
        throw new FunctionNotExistException(name, path);
    }

    @Override
    public boolean functionExists(ObjectPath path) {
        return false;
    }

    @Override
    public CatalogTableStatistics getTableStatistics(ObjectPath path) {
        return CatalogTableStatistics.UNKNOWN;
    }

    @Override
    public CatalogColumnStatistics getTableColumnStatistics(ObjectPath path) {
        return CatalogColumnStatistics.UNKNOWN;
    }

    @Override
    public CatalogTableStatistics getPartitionStatistics(
            ObjectPath path, CatalogPartitionSpec partition) {
        return CatalogTableStatistics.UNKNOWN;
    }

    @Override
    public CatalogColumnStatistics getPartitionColumnStatistics(
            ObjectPath path, CatalogPartitionSpec partition) {
        return CatalogColumnStatistics.UNKNOWN;
    }

    @Override
    public void createDatabase(String name, CatalogDatabase database, boolean ignoreIfExists) {
        throw createUnsupportedDdlException();
    }

    @Override
    public void dropDatabase(String name, boolean ignoreIfMissing, boolean cascade) {
        throw createUnsupportedDdlException();
    }

    @Override
    public void alterDatabase(String name, CatalogDatabase database, boolean ignoreIfMissing) {
        throw createUnsupportedDdlException();
    }

    @Override
    public void createTable(ObjectPath path, CatalogBaseTable table, boolean ignoreIfExists) {
        throw createUnsupportedDdlException();
    }

    @Override
    public void dropTable(ObjectPath path, boolean ignoreIfMissing) {
        throw createUnsupportedDdlException();
    }

    @Override
    public void renameTable(ObjectPath path, String name, boolean ignoreIfMissing) {
        throw createUnsupportedDdlException();
    }

    @Override
    public void alterTable(ObjectPath path, CatalogBaseTable table, boolean ignoreIfMissing) {
        throw createUnsupportedDdlException();
    }

    @Override
    public void createPartition(
            ObjectPath path,
            CatalogPartitionSpec partition,
            CatalogPartition content,
            boolean ignoreIfExists) {
        throw createUnsupportedDdlException();
    }

    @Override
    public void dropPartition(
            ObjectPath path, CatalogPartitionSpec partition, boolean ignoreIfMissing) {
        throw createUnsupportedDdlException();
    }

    @Override
    public void alterPartition(
            ObjectPath path,
            CatalogPartitionSpec partition,
            CatalogPartition content,
            boolean ignoreIfMissing) {
        throw createUnsupportedDdlException();
    }

    @Override
    public void createFunction(ObjectPath path, CatalogFunction function, boolean ignoreIfExists) {
        throw createUnsupportedDdlException();
    }

    @Override
    public void alterFunction(ObjectPath path, CatalogFunction function, boolean ignoreIfMissing) {
        throw createUnsupportedDdlException();
    }

    @Override
    public void dropFunction(ObjectPath path, boolean ignoreIfMissing) {
        throw createUnsupportedDdlException();
    }

    @Override
    public void alterTableStatistics(
            ObjectPath path, CatalogTableStatistics statistics, boolean ignoreIfMissing) {
        throw createUnsupportedDdlException();
    }

    @Override
    public void alterTableColumnStatistics(
            ObjectPath path, CatalogColumnStatistics statistics, boolean ignoreIfMissing) {
        throw createUnsupportedDdlException();
    }

    @Override
    public void alterPartitionStatistics(
            ObjectPath path,
            CatalogPartitionSpec partition,
            CatalogTableStatistics statistics,
            boolean ignoreIfMissing) {
        throw createUnsupportedDdlException();
    }

    @Override
    public void alterPartitionColumnStatistics(
            ObjectPath path,
            CatalogPartitionSpec partition,
            CatalogColumnStatistics statistics,
            boolean ignoreIfMissing) {
        throw createUnsupportedDdlException();
    }

    private UnsupportedOperationException createUnsupportedDdlException() {
        return new UnsupportedOperationException(
                "Catalog "
                        + this.name
                        + " shows what the database holds and takes no DDL."
                        + " Use CREATE TEMPORARY TABLE for a table of your own.");
    }
}
