package dev.sluice.obhbase;

import dev.sluice.obhbase.client.ConnectionFactory;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.security.UserGroupInformation;

/** Connects to a real HBase instead of OceanBase. */
public record HBaseConnectionFactory(Map<String, String> settings) implements ConnectionFactory {
    Connection openConnection() throws IOException {
        Configuration configuration = HBaseConfiguration.create();
        settings.forEach(configuration::set);
        // Hadoop 2 cannot find the current user on Java 24 and later.
        User user = User.create(UserGroupInformation.createRemoteUser("sluice"));
        return org.apache.hadoop.hbase.client.ConnectionFactory.createConnection(
                configuration, user);
    }

    @Override
    public TableConnection connect(String table) throws IOException {
        Connection connection = openConnection();
        TableName name = TableName.valueOf(table);
        return new TableConnection() {
            @Override
            public Table getTable() throws IOException {
                return connection.getTable(name);
            }

            @Override
            public byte[][] getStartKeys() throws IOException {
                return connection.getRegionLocator(name).getStartKeys();
            }

            @Override
            public void close() throws IOException {
                connection.close();
            }
        };
    }

    @Override
    public String getUri() {
        return "hbase://" + settings.get("hbase.zookeeper.quorum");
    }
}
