package dev.sluice.iotdb;

import dev.sluice.common.client.Endpoint;
import dev.sluice.common.client.Secret;
import dev.sluice.common.config.CommonOptions;
import dev.sluice.common.config.InvalidOptionException;
import dev.sluice.common.config.OptionReader;
import dev.sluice.common.config.TableDefinition;
import dev.sluice.iotdb.client.IoTDBConnectionConfig;
import dev.sluice.iotdb.client.ThriftTransportFactory;
import java.time.ZoneId;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.MemorySize;

/** Parses and validates the connection options. */
@Internal
public final class ConnectionConfigParser {
    private static final int DEFAULT_PORT = 6667;
    private static final MemorySize MAX_FRAME_SIZE = MemorySize.ofMebiBytes(2047);

    private ConnectionConfigParser() {}

    /** Returns the config of a tree-model session. */
    public static IoTDBConnectionConfig parse(OptionReader options, ZoneId zone) {
        List<Endpoint> nodes = options.getEndpoints(IoTDBOptions.NODE_URLS, DEFAULT_PORT);
        String username = options.get(CommonOptions.USERNAME);
        Secret password =
                CommonOptions.getPassword(options)
                        .orElseThrow(() ->
                                new InvalidOptionException(
                                        "Option 'password' or 'password-file' is required."));
        if (options.get(IoTDBOptions.TIMEOUT).toMillis() < 1) {
            throw options.createInvalidValueException(
                    IoTDBOptions.TIMEOUT,
                    "The value must be at least 1 ms, or an unresponsive server would block the job permanently.");
        }
        ThriftTransportFactory transport =
                new ThriftTransportFactory(
                        CommonOptions.getTlsConfig(options).orElse(null),
                        options.get(IoTDBOptions.TIMEOUT),
                        options.get(IoTDBOptions.COMPRESSION),
                        (int) options.getBytesAtMost(IoTDBOptions.BUFFER_SIZE, MAX_FRAME_SIZE),
                        (int) options.getBytesAtMost(IoTDBOptions.MAX_FRAME_SIZE, MAX_FRAME_SIZE));
        return new IoTDBConnectionConfig(nodes, username, password, zone, transport);
    }

    static IoTDBConnectionConfig parse(TableDefinition table) {
        IoTDBConnectionConfig treeModelConfig = parse(table.getOptions(), table.getTimeZone());
        return DeviceLayoutParser.isTreeModel(table)
                ? treeModelConfig
                : treeModelConfig.forTableModel(DeviceLayoutParser.parseDatabase(table));
    }
}
