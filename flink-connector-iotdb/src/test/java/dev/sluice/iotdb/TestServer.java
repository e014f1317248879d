package dev.sluice.iotdb;

import dev.sluice.common.client.RetryPolicy;
import dev.sluice.common.config.OptionReader;
import dev.sluice.common.testing.SqlRunner;
import dev.sluice.iotdb.client.Connection;
import dev.sluice.iotdb.client.IoTDBConnectionConfig;
import dev.sluice.iotdb.client.QueryResult;
import dev.sluice.servers.iotdb.LocalIoTDB;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A real IoTDB server, with methods to write and query it. */
public final class TestServer implements AutoCloseable {
    private static final AtomicInteger NAMES = new AtomicInteger();
    private static TestServer shared;

    public final LocalIoTDB process;
    private final Connection tree;
    private final Connection tables;

    public TestServer(LocalIoTDB process) {
        this.process = process;
        this.tree = new Connection(getConnectionConfig());
        this.tables = new Connection(getConnectionConfig().forTableModel("t"));
    }

    /** A server with default settings, which ends with the test JVM. */
    public static synchronized TestServer getShared() {
        if (shared == null) {
            shared = new TestServer(LocalIoTDB.start());
        }
        return shared;
    }

    /**
     * Returns a unique name. All tests share one database, since each database costs server memory.
     */
    public static String createName() {
        return "n" + NAMES.incrementAndGet();
    }

    public static String createPath() {
        return "root.t." + createName();
    }

    /** The options of a new, empty table with the columns ts and device. */
    public static String createTableOptions(IoTDBOptions.Model model) {
        return model == IoTDBOptions.Model.TREE
                ? "path=" + createPath() + "; device-column=device; time-column=ts"
                : "model=table; database=t; table-name="
                        + createName()
                        + "; tag-columns=device; time-column=ts";
    }

    /** Options are written as {@code a=1; b=2}, and may replace those of the login. */
    public Map<String, String> parseOptions(String options) {
        Map<String, String> all =
                new LinkedHashMap<>(
                        Map.of(
                                "node-urls",
                                process.getNodeUrls(),
                                "username",
                                "root",
                                "password",
                                "root"));
        Arrays.stream(options.split("; "))
                .filter(option -> !option.isEmpty())
                .map(option -> option.split("=", 2))
                .forEach(option -> all.put(option[0], option[1]));
        return all;
    }

    /** Declares a table in Flink. */
    public SqlRunner createTable(SqlRunner sql, String name, String columns, String options)
            throws Exception {
        String with =
                parseOptions(options).entrySet().stream()
                        .map(option ->
                                ", '"
                                        + option.getKey()
                                        + "' = '"
                                        + option.getValue().replace("'", "''")
                                        + "'")
                        .collect(Collectors.joining());
        return sql.run("CREATE TABLE %s (%s) WITH ('connector' = 'iotdb'%s)", name, columns, with);
    }

    /** A batch environment with one table, {@code t}. */
    public SqlRunner createTable(String columns, String options) throws Exception {
        return createTable(SqlRunner.createBatch(), "t", columns, options);
    }

    public IoTDBConnectionConfig getConnectionConfig() {
        return ConnectionConfigParser.parse(
                OptionReader.of(parseOptions(""), IoTDBOptions.ALL), ZoneOffset.UTC);
    }

    public void execute(String sql, Object... arguments) throws IOException {
        callWithRetries(() -> {
            tree.getSession().execute(sql.formatted(arguments));
            return true;
        });
    }

    public void executeOnTables(String sql, Object... arguments) throws IOException {
        tables.getSession().execute(sql.formatted(arguments));
    }

    /** The rows of a tree query, each as its values joined by spaces. */
    public List<String> query(String sql, Object... arguments) {
        return query(tree, sql.formatted(arguments));
    }

    public List<String> queryTables(String sql, Object... arguments) {
        return query(tables, sql.formatted(arguments));
    }

    /** The number of points of a measurement below a path. */
    public long countPoints(String path, String measurement) {
        return query("SELECT count(%s) FROM %s.** ALIGN BY DEVICE", measurement, path).stream()
                .mapToLong(row -> Long.parseLong(row.substring(row.lastIndexOf(' ') + 1)))
                .sum();
    }

    @Override
    public void close() {
        tree.close();
        tables.close();
        process.close();
    }

    private static List<String> query(Connection connection, String sql) {
        return callWithRetries(() -> {
            List<String> rows = new ArrayList<>();
            QueryResult result = connection.getSession().query(sql);
            result.forEach((block, row) ->
                    rows.add(
                            IntStream.range(0, result.getColumnNames().size())
                                    .mapToObj(block::getColumn)
                                    .map(column ->
                                            column.isNull(row)
                                                    ? "null"
                                                    : column.getObject(row).toString())
                                    .collect(Collectors.joining(" "))));
            return rows;
        });
    }

    private static <R> R callWithRetries(RetryPolicy.Call<R> call) {
        try {
            return RetryPolicy.withDefaultBackoff(RetryPolicy.DEFAULT_RETRIES).call(call, () -> {});
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
