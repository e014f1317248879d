package dev.sluice.obhbase.table;

import dev.sluice.obhbase.HBaseConnectionFactory;
import dev.sluice.obhbase.ObHBaseOptions;

/** The connector's table factory, for the HBase that {@code properties.*} configure. */
public final class RealHBaseFactory extends ObHBaseDynamicTableFactory {
    public RealHBaseFactory() {
        super(
                "real-hbase",
                options ->
                        new HBaseConnectionFactory(
                                options.getPrefixedEntries(ObHBaseOptions.PROPERTIES)));
    }
}
