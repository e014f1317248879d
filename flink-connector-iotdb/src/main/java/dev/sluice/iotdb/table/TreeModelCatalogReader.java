package dev.sluice.iotdb.table;

import dev.sluice.common.config.Template;
import dev.sluice.common.table.CatalogObjectFactory;
import dev.sluice.iotdb.IoTDBOptions;
import dev.sluice.iotdb.client.QueryResult;
import dev.sluice.iotdb.client.Session;
import dev.sluice.iotdb.client.TreePaths;
import dev.sluice.iotdb.schema.TypeMapping;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.tsfile.enums.TSDataType;

/**
 * The tables of a tree database. Each device is one, named by its path below the database. A name
 * that ends in {@code **} is one table over all devices below that prefix, with a device column.
 */
final class TreeModelCatalogReader {
    private static final String ALL_BELOW = "**";
    private static final String TIME = "time";

    private TreeModelCatalogReader() {}

    static List<String> listTables(Session session, String database) throws IOException {
        List<String> prefix = TreePaths.parseLevels(database);
        NavigableSet<String> tables = new TreeSet<>(List.of(ALL_BELOW));
        for (String device :
                session.query("SHOW DEVICES " + TreePaths.formatSqlPath(prefix) + ".**")
                        .readFirstColumn()) {
            List<String> levels = TreePaths.parseLevels(device);
            tables.add(TreePaths.formatDisplayPath(levels.subList(prefix.size(), levels.size())));
        }
        return List.copyOf(tables);
    }

    static Optional<CatalogTable> findTable(Session session, String database, String table)
            throws IOException {
        List<String> levels = new ArrayList<>(TreePaths.parseLevels(database));
        levels.addAll(TreePaths.split(table));
        boolean isPrefix = levels.get(levels.size() - 1).equals(ALL_BELOW);
        List<String> path = isPrefix ? levels.subList(0, levels.size() - 1) : levels;
        if (path.stream().anyMatch(level -> TreePaths.validateLevel(level).isPresent())) {
            return Optional.empty();
        }
        NavigableMap<String, TSDataType> measurements =
                fetchMeasurements(
                        session, TreePaths.formatSqlPath(path) + (isPrefix ? ".*.**" : ".*"));
        if (measurements.isEmpty()) {
            return Optional.empty();
        }
        Map<String, String> options = new TreeMap<>();
        options.put(FactoryUtil.CONNECTOR.key(), IoTDBDynamicTableFactory.IDENTIFIER);
        options.put(IoTDBOptions.PATH.key(), Template.escape(TreePaths.formatRequestPath(path)));
        options.put(IoTDBOptions.TIME_COLUMN.key(), TIME);
        Schema.Builder schema =
                Schema.newBuilder()
                        .column(
                                TIME,
                                TypeMapping.toFlink(TSDataType.TIMESTAMP, session.getPrecision()));
        if (isPrefix) {
            String device =
                    Stream.iterate("device", name -> "_" + name)
                            .filter(name -> !measurements.containsKey(name))
                            .findFirst()
                            .orElseThrow();
            schema.column(device, DataTypes.STRING());
            options.put(IoTDBOptions.DEVICE_COLUMN.key(), device);
        }
        measurements.forEach((name, type) ->
                schema.column(name, TypeMapping.toFlink(type, session.getPrecision())));
        return Optional.of(CatalogObjectFactory.createTable(schema.build(), options));
    }

    /** Returns the widest type of each measurement name. */
    private static NavigableMap<String, TSDataType> fetchMeasurements(
            Session session, String pattern) throws IOException {
        NavigableMap<String, TSDataType> types = new TreeMap<>();
        QueryResult series = session.query("SHOW TIMESERIES " + pattern);
        int typeColumn = series.getColumnNames().indexOf("DataType");
        series.forEach((block, row) -> {
            List<String> levels = TreePaths.split(block.getText(0, row));
            String name = levels.get(levels.size() - 1);
            TSDataType type = TSDataType.valueOf(block.getText(typeColumn, row));
            TSDataType previousType = types.getOrDefault(name, type);
            if (TypeMapping.isLosslessConversion(previousType, type)) {
                types.put(name, type);
            } else if (!TypeMapping.isLosslessConversion(type, previousType)) {
                throw new IOException(
                        String.format(
                                "%s is %s, and another device's '%s' is %s, so one column cannot represent both. Use a narrower prefix.",
                                block.getText(0, row), type, name, previousType));
            }
        });
        return types;
    }
}
