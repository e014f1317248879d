package dev.sluice.obhbase;

import dev.sluice.obhbase.client.ConnectionFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;

/** A server that the connector is tested against. */
public interface Backend extends AutoCloseable {
    int MAX_VALUE_LENGTH = 1_024;

    /** Returns the connection options, without a table name. */
    String getSqlOptions();

    ConnectionFactory getConnectionFactory();

    /** Creates a table that keeps ten versions, of {@link #MAX_VALUE_LENGTH} bytes at most. */
    void createTable(String name, String... families) throws Exception;

    /** Returns every version of every cell, as the OceanBase client reads them. */
    default List<Cell> readCells(String table, String family) throws Exception {
        List<Cell> cells = new ArrayList<>();
        try (ConnectionFactory.TableConnection connection = getConnectionFactory().connect(table)) {
            for (Result row :
                    connection
                            .getTable()
                            .getScanner(
                                    new Scan()
                                            .addFamily(Bytes.toBytes(family))
                                            .readAllVersions())) {
                cells.addAll(row.listCells());
            }
        }
        return cells;
    }

    /**
     * Returns each cell as "key qualifier value", with bytes escaped and the newest version first.
     */
    default List<String> dumpCells(String table, String family) throws Exception {
        return readCells(table, family).stream()
                .map(cell ->
                        Stream.of(
                                        CellUtil.cloneRow(cell),
                                        CellUtil.cloneQualifier(cell),
                                        CellUtil.cloneValue(cell))
                                .map(Bytes::toStringBinary)
                                .collect(Collectors.joining(" ")))
                .toList();
    }

    /** Writes as another program would. Each cell is "key family:qualifier value", with escapes. */
    default void putCells(String table, String... cells) throws Exception {
        Map<String, List<Put>> byFamily = new TreeMap<>();
        for (String cell : cells) {
            byte[][] parts =
                    Arrays.stream(cell.split("[ :]", 4))
                            .map(Bytes::toBytesBinary)
                            .toArray(byte[][]::new);
            byFamily.computeIfAbsent(Bytes.toString(parts[1]), family -> new ArrayList<>())
                    .add(new Put(parts[0]).addColumn(parts[1], parts[2], parts[3]));
        }
        try (ConnectionFactory.TableConnection connection = getConnectionFactory().connect(table)) {
            for (List<Put> puts : byFamily.values()) {
                connection.getTable().batch(puts, new Object[puts.size()]);
            }
        }
    }
}
