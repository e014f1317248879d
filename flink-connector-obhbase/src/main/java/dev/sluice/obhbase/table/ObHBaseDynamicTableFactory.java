package dev.sluice.obhbase.table;

import dev.sluice.common.config.OptionReader;
import dev.sluice.common.config.TableDefinition;
import dev.sluice.common.table.AbstractDynamicTableFactory;
import dev.sluice.obhbase.ConnectionConfigParser;
import dev.sluice.obhbase.DataXHints;
import dev.sluice.obhbase.ObHBaseOptions;
import dev.sluice.obhbase.SinkConfigParser;
import dev.sluice.obhbase.SourceConfigParser;
import dev.sluice.obhbase.client.ConnectionFactory;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;

/** The factory of {@code 'connector' = 'obhbase'}. */
@Internal
public class ObHBaseDynamicTableFactory extends AbstractDynamicTableFactory {
    private final Function<OptionReader, ConnectionFactory> connectionParser;

    public ObHBaseDynamicTableFactory() {
        this("obhbase", ConnectionConfigParser::parse);
    }

    /** Lets the contract tests reach an HBase with the same tables. */
    ObHBaseDynamicTableFactory(
            String identifier, Function<OptionReader, ConnectionFactory> connectionParser) {
        super(identifier, ObHBaseOptions.ALL);
        this.connectionParser = connectionParser;
    }

    @Override
    protected DynamicTableSource createSource(TableDefinition table) {
        return new ObHBaseDynamicTableSource(
                table, SourceConfigParser.parse(table, connectionParser.apply(table.getOptions())));
    }

    @Override
    protected DynamicTableSink createSink(TableDefinition table) {
        return new ObHBaseDynamicTableSink(
                table, SinkConfigParser.parse(table, connectionParser.apply(table.getOptions())));
    }

    @Override
    protected Map<String, String> getUnknownOptionHints() {
        return DataXHints.BY_KEY;
    }
}
