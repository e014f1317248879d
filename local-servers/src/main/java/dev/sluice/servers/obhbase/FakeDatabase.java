package dev.sluice.servers.obhbase;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The fake server's tables. */
final class FakeDatabase {
    /** The target of a request: one family or, if {@code family} is null, the table group. */
    record Target(FakeTable table, @Nullable String family) {
        List<List<Cell>> select(Query query) {
            return table.select(family, query);
        }
    }

    private final ServerVersion version;
    private final Map<String, FakeTable> tables = new ConcurrentHashMap<>();

    private volatile boolean onDemand;

    FakeDatabase(ServerVersion version) {
        this.version = version;
    }

    FakeTable createTable(String name, Set<String> families) {
        FakeTable table = new FakeTable(families);
        tables.put(name, table);
        return table;
    }

    void createTablesOnDemand() {
        onDemand = true;
    }

    /** {@code name} is "table$family", or the name of a table group. */
    Target resolveTarget(String name) {
        String[] parts = name.split("\\$", 2);
        if (onDemand && parts.length == 2) {
            tables.computeIfAbsent(parts[0], absent -> new FakeTable(Set.of())).addFamily(parts[1]);
        }
        FakeTable table = tables.get(parts[0]);
        if (parts.length == 1) {
            if (table == null || !table.isGrouped() || !version.hasTableGroups()) {
                throw ObError.TABLEGROUP_NOT_EXIST.toException();
            }
            return new Target(table, null);
        }
        if (table == null || !table.hasFamily(parts[1])) {
            throw ObError.TABLE_NOT_EXIST.toException();
        }
        return new Target(table, parts[1]);
    }
}
