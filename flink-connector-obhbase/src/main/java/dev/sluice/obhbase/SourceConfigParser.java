package dev.sluice.obhbase;

import static dev.sluice.obhbase.ObHBaseOptions.SCAN_FETCH_SIZE;
import static dev.sluice.obhbase.ObHBaseOptions.SCAN_SPLIT_KEYS;
import static dev.sluice.obhbase.ObHBaseOptions.SCAN_START_KEY;
import static dev.sluice.obhbase.ObHBaseOptions.SCAN_STOP_KEY;

import dev.sluice.common.client.RetryPolicy;
import dev.sluice.common.config.OptionReader;
import dev.sluice.common.config.ScanOptions;
import dev.sluice.common.config.TableDefinition;
import dev.sluice.common.converter.FromRowDataConverter;
import dev.sluice.obhbase.client.ConnectionFactory;
import dev.sluice.obhbase.client.KeyRange;
import dev.sluice.obhbase.converter.ResultConverter;
import dev.sluice.obhbase.lookup.ObHBaseLookupBackend;
import dev.sluice.obhbase.schema.TableLayout;
import dev.sluice.obhbase.source.ObHBaseSourceConfig;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.types.logical.RowType;

/** Validates the scan options, and creates the source for SQL and for the builder. */
@Internal
public final class SourceConfigParser {
    private final ConnectionFactory connectionFactory;
    private final String table;
    private final TableLayout layout;
    private final KeyRange range;
    private final byte[][] splitKeys;
    private final int fetchSize;
    private final RetryPolicy retryPolicy;

    SourceConfigParser(TableDefinition definition, ConnectionFactory connectionFactory) {
        OptionReader options = definition.getOptions();
        TableLayoutParser parser = new TableLayoutParser(definition);
        this.connectionFactory = connectionFactory;
        this.table = parser.parseTableName();
        this.layout = parser.parseLayout();
        this.range =
                new KeyRange(
                        options.parse(SCAN_START_KEY, parser::parseKey).orElse(new byte[0]),
                        options.parse(SCAN_STOP_KEY, parser::parseKey).orElse(new byte[0]));
        if (range.isEmpty()) {
            throw options.createInvalidValueException(
                    SCAN_STOP_KEY, "The key must sort after 'scan.start-key', byte by byte.");
        }
        this.splitKeys = options.parse(SCAN_SPLIT_KEYS, parser::parseKeys).orElse(new byte[0][]);
        this.fetchSize = options.getIntAtLeast(SCAN_FETCH_SIZE, 1);
        this.retryPolicy = ScanOptions.getRetryPolicy(options);
    }

    /** Also rejects invalid sink options. */
    public static SourceConfigParser parse(
            TableDefinition definition, ConnectionFactory connectionFactory) {
        new SinkConfigParser(definition, connectionFactory);
        return new SourceConfigParser(definition, connectionFactory);
    }

    public TableLayout getLayout() {
        return layout;
    }

    /** Scans the intersection of {@code ranges} and the configured key range. */
    public <T> ObHBaseSource<T> createSource(
            ResultConverter converter,
            List<KeyRange> ranges,
            FromRowDataConverter<T> output,
            TypeInformation<T> type) {
        // Keys with a different constant prefix belong to another table.
        KeyRange prefix = KeyRange.ofPrefix(layout.getKeyFormat().getConstant(0));
        List<KeyRange> scanned =
                KeyRange.intersect(KeyRange.intersect(List.of(range), List.of(prefix)), ranges);
        return new ObHBaseSource<>(
                new ObHBaseSourceConfig(
                        connectionFactory, table, converter, scanned, splitKeys, fetchSize),
                output,
                type,
                retryPolicy);
    }

    public ObHBaseLookupBackend createLookupBackend(
            ResultConverter converter, RowType producedType, int[] keys) {
        return new ObHBaseLookupBackend(
                connectionFactory, table, layout, converter, producedType, keys);
    }
}
