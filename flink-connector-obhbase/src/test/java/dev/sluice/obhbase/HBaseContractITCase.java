package dev.sluice.obhbase;

import dev.sluice.obhbase.client.ConnectionFactory;
import dev.sluice.servers.obhbase.LocalHBase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The contract on a real HBase, which validates the fake server. */
class HBaseContractITCase extends BackendContractTestBase {
    @Override
    Backend createBackend() throws IOException {
        LocalHBase server = LocalHBase.start();
        HBaseConnectionFactory connectionFactory =
                new HBaseConnectionFactory(server.getClientSettings());
        Connection connection = connectionFactory.openConnection();
        return new Backend() {
            @Override
            public String getSqlOptions() {
                return server.getClientSettings().entrySet().stream()
                        .map(setting ->
                                "'properties.%s' = '%s'"
                                        .formatted(setting.getKey(), setting.getValue()))
                        .collect(Collectors.joining(", ", "'connector' = 'real-hbase', ", ""));
            }

            @Override
            public ConnectionFactory getConnectionFactory() {
                return connectionFactory;
            }

            /**
             * With the new version behaviour, a tombstone hides only what was written before it.
             */
            @Override
            public void createTable(String name, String... families) throws IOException {
                TableDescriptorBuilder table =
                        TableDescriptorBuilder.newBuilder(TableName.valueOf(name));
                for (String family : families) {
                    table.setColumnFamily(
                            ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes(family))
                                    .setMaxVersions(10)
                                    .setNewVersionBehavior(true)
                                    .build());
                }
                try (Admin admin = connection.getAdmin()) {
                    admin.createTable(table.build());
                }
            }

            @Override
            public void close() throws IOException {
                try (server) {
                    connection.close();
                }
            }
        };
    }

    @Override
    @Test
    @Disabled("HBase has no column V.")
    void testOnlyRowWithOversizedValueIsSkipped(@TempDir Path deadLetters) throws Exception {
        super.testOnlyRowWithOversizedValueIsSkipped(deadLetters);
    }
}
