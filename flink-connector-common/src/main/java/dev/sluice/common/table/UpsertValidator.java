package dev.sluice.common.table;

import dev.sluice.common.config.TableDefinition;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.function.IntPredicate;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.types.RowKind;

/** Validates SQL statements that write to a keyed database. */
@Internal
public final class UpsertValidator {

    private UpsertValidator() {}

    /**
     * Accepts updates only if the primary key is the database's key. Insert-only input gets an
     * insert-only mode, since Flink 2.3 rejects some inserts into an upsert sink.
     *
     * @param databaseKey the columns that identify a row in the database
     */
    public static ChangelogMode getChangelogMode(
            ChangelogMode input, List<String> primaryKey, List<String> databaseKey) {
        if (input.containsOnly(RowKind.INSERT)) {
            return ChangelogMode.insertOnly();
        }
        if (!new HashSet<>(primaryKey).equals(new HashSet<>(databaseKey))) {
            throw new ValidationException(
                    String.format(
                            "The query updates its rows, so the table's primary key must be the"
                                    + " database's key, but it is %s. Declare PRIMARY KEY (%s) NOT ENFORCED.",
                            primaryKey.isEmpty() ? "missing" : primaryKey,
                            String.join(", ", databaseKey)));
        }
        // Not ChangelogMode.upsert(), whose contract for deletes differs between Flink versions.
        return ChangelogMode.newBuilder()
                .addContainedKind(RowKind.INSERT)
                .addContainedKind(RowKind.UPDATE_AFTER)
                .addContainedKind(RowKind.DELETE)
                .build();
    }

    /**
     * Returns a test of whether the INSERT's column list, if it has one, includes a physical
     * column.
     */
    public static IntPredicate getTargetColumns(
            DynamicTableSink.Context context, TableDefinition table) {
        int[][] paths = context.getTargetColumns().orElse(new int[0][]);
        return column -> {
            // Flink counts computed and metadata columns too.
            int declared = table.getDeclaredIndex(column);
            return paths.length == 0 || Arrays.stream(paths).anyMatch(path -> path[0] == declared);
        };
    }
}
