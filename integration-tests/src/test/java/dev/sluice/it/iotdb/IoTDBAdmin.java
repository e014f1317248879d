package dev.sluice.it.iotdb;

import dev.sluice.common.config.OptionReader;
import dev.sluice.iotdb.ConnectionConfigParser;
import dev.sluice.iotdb.IoTDBOptions;
import dev.sluice.iotdb.client.Connection;
import dev.sluice.iotdb.client.IoTDBConnectionConfig;
import dev.sluice.iotdb.client.QueryResult;
import dev.sluice.it.SharedServers;
import dev.sluice.servers.iotdb.LocalIoTDB;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Runs IoTDB's own SQL as root on the shared server, without Flink or the connector's source. */
public final class IoTDBAdmin {

    private IoTDBAdmin() {}

    public static void executeOnTree(String... statements) {
        execute(getRootSettings(), statements);
    }

    public static void executeOnTables(String database, String... statements) {
        execute(getRootSettings().forTableModel(database), statements);
    }

    /** Returns each row as its values joined by commas. */
    public static List<String> queryTree(String query) {
        return queryRows(getRootSettings(), query);
    }

    /** Returns each row as its values joined by commas. */
    public static List<String> queryTables(String database, String query) {
        return queryRows(getRootSettings().forTableModel(database), query);
    }

    private static void execute(IoTDBConnectionConfig settings, String... statements) {
        try (Connection connection = new Connection(settings)) {
            for (String statement : statements) {
                connection.getSession().execute(statement);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<String> queryRows(IoTDBConnectionConfig settings, String query) {
        try (Connection connection = new Connection(settings);
                QueryResult result = connection.getSession().query(query)) {
            List<String> rows = new ArrayList<>();
            result.forEach((block, row) ->
                    rows.add(
                            IntStream.range(0, result.getColumnNames().size())
                                    .mapToObj(block::getColumn)
                                    .map(column ->
                                            column.isNull(row)
                                                    ? "null"
                                                    : column.getObject(row).toString())
                                    .collect(Collectors.joining(","))));
            return rows;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static IoTDBConnectionConfig getRootSettings() {
        Map<String, String> options =
                Map.of(
                        "node-urls", SharedServers.getIoTDB().getNodeUrls(),
                        "username", LocalIoTDB.USERNAME,
                        "password", LocalIoTDB.PASSWORD);
        return ConnectionConfigParser.parse(
                OptionReader.of(options, IoTDBOptions.ALL), ZoneOffset.UTC);
    }
}
