package dev.sluice.common.table;

import dev.sluice.common.config.InvalidOptionException;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.abilities.SupportsOverwrite;
import org.apache.flink.table.connector.source.ScanTableSource;

/**
 * A table with an invalid option, which fails the statement at the planner's next step.
 *
 * <p>Flink wraps a factory's exception in a listing of all options, and masks values only by key.
 * That would hide the cause, and print a password inside a URL or under a misspelt key.
 */
final class InvalidOptionsTable implements ScanTableSource, DynamicTableSink, SupportsOverwrite {
    private final String message;

    InvalidOptionsTable(ObjectIdentifier table, InvalidOptionException reason) {
        this.message = "Table " + table.asSummaryString() + ": " + reason.getMessage();
    }

    @Override
    public ChangelogMode getChangelogMode() {
        throw new ValidationException(message);
    }

    @Override
    public ChangelogMode getChangelogMode(ChangelogMode requested) {
        throw new ValidationException(message);
    }

    @Override
    public void applyOverwrite(boolean overwrite) {
        throw new ValidationException(message);
    }

    @Override
    public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
        throw new ValidationException(message);
    }

    @Override
    public SinkRuntimeProvider getSinkRuntimeProvider(DynamicTableSink.Context context) {
        throw new ValidationException(message);
    }

    @Override
    public InvalidOptionsTable copy() {
        return this;
    }

    @Override
    public String asSummaryString() {
        return message;
    }
}
