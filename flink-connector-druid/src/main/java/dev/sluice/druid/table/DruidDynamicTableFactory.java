package dev.sluice.druid.table;

import dev.sluice.common.config.ScanOptions;
import dev.sluice.common.config.TableDefinition;
import dev.sluice.common.table.AbstractDynamicTableFactory;
import dev.sluice.druid.DruidOptions;
import dev.sluice.druid.SourceConfigParser;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;

/** The factory of {@code 'connector' = 'druid'}. */
@Internal
public final class DruidDynamicTableFactory extends AbstractDynamicTableFactory {
    static final String IDENTIFIER = "druid";

    public DruidDynamicTableFactory() {
        this(Map.of());
    }

    DruidDynamicTableFactory(Map<String, String> catalogOptions) {
        super(IDENTIFIER, DruidOptions.ALL, catalogOptions);
    }

    @Override
    protected DynamicTableSource createSource(TableDefinition table) {
        return new DruidDynamicTableSource(
                SourceConfigParser.parse(table), ScanOptions.getParallelism(table.getOptions()));
    }

    @Override
    protected DynamicTableSink createSink(TableDefinition table) {
        return new DruidDynamicTableSink(table);
    }
}
