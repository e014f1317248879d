package dev.sluice.iotdb.table;

import dev.sluice.common.config.TableDefinition;
import dev.sluice.common.table.AbstractDynamicTableFactory;
import dev.sluice.iotdb.IoTDBOptions;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;

/** The factory for {@code 'connector' = 'iotdb'}. */
@Internal
public final class IoTDBDynamicTableFactory extends AbstractDynamicTableFactory {
    static final String IDENTIFIER = "iotdb";

    public IoTDBDynamicTableFactory() {
        this(Map.of());
    }

    IoTDBDynamicTableFactory(Map<String, String> catalogOptions) {
        super(IDENTIFIER, IoTDBOptions.ALL, catalogOptions);
    }

    @Override
    protected DynamicTableSource createSource(TableDefinition table) {
        return new IoTDBDynamicTableSource(table);
    }

    @Override
    protected DynamicTableSink createSink(TableDefinition table) {
        return new IoTDBDynamicTableSink(table);
    }

    @Override
    protected Map<String, String> getUnknownOptionHints() {
        return IoTDBOptions.UNKNOWN_OPTION_HINTS;
    }
}
