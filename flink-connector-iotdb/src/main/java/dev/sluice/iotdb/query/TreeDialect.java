package dev.sluice.iotdb.query;

import dev.sluice.common.collection.ListPartitioner;
import dev.sluice.iotdb.client.QueryResult;
import dev.sluice.iotdb.client.Session;
import dev.sluice.iotdb.client.TreePaths;
import dev.sluice.iotdb.converter.ValueConverter;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.schema.Measurement;
import dev.sluice.iotdb.schema.TableMapping;
import dev.sluice.iotdb.schema.TreeModelLayout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.tsfile.enums.TSDataType;

/** The tree model's SQL. */
final class TreeDialect implements Dialect {
    private static final Map<AggregateFunction, String> FUNCTIONS =
            Map.of(
                    AggregateFunction.COUNT,
                    "count(%s)",
                    AggregateFunction.SUM,
                    "sum(%s)",
                    AggregateFunction.MIN,
                    "min_value(%s)",
                    AggregateFunction.MAX,
                    "max_value(%s)",
                    AggregateFunction.LAST_VALUE,
                    "last_value(%s)",
                    AggregateFunction.FIRST_TIME,
                    "min_time(%s)",
                    AggregateFunction.LAST_TIME,
                    "max_time(%s)",
                    AggregateFunction.COUNT_ROWS,
                    "count_time(*)");

    private final TreeModelLayout layout;
    private boolean validated;

    TreeDialect(TreeModelLayout layout) {
        this.layout = layout;
    }

    @Override
    public void validateRead(
            Session session, TableMapping table, boolean listsDevices, boolean mustExist)
            throws IOException {
        if (!validated) {
            new TreeReadValidator(session).validateTable(table, layout, listsDevices, mustExist);
            validated = true;
        }
    }

    @Override
    public void forEachDevice(Session session, boolean mustExist, Consumer<Device> visitor)
            throws IOException {
        showDevices(session, "", visitor);
    }

    @Override
    public void forEachDeviceAfter(Session session, long timestamp, Consumer<Device> visitor)
            throws IOException {
        showDevices(session, " WHERE time > " + Math.max(timestamp, Long.MIN_VALUE + 1), visitor);
    }

    @Override
    public long countDevices(Session session) throws IOException {
        LongAdder count = new LongAdder();
        session.query("COUNT DEVICES " + layout.formatPattern())
                .forEach((block, row) ->
                        count.add(ValueConverter.readLong(block.getColumn(0), row)));
        return count.sum();
    }

    @Override
    public List<List<Device>> partitionDevices(List<Device> devices, int maxSize) {
        return ListPartitioner.partitionBySize(devices, maxSize);
    }

    @Override
    public DeviceResultSet queryRows(
            Session session, DeviceQuery query, List<Measurement> values, long limit, int fetchSize)
            throws IOException {
        List<String> names =
                values.stream().map(Measurement::getSqlName).collect(Collectors.toList());
        String sql =
                formatSelect(names, query, session) + (limit == NO_LIMIT ? "" : " LIMIT " + limit);
        if (query.getDevices().size() == 1) {
            // Cheaper for the server, which then neither merges devices nor repeats their names.
            return new DeviceResultSet(
                    session.query(sql, fetchSize),
                    names.size(),
                    0,
                    0,
                    (block, row) -> query.getDevices().get(0));
        }
        return createAlignedResultSet(
                session.query(sql + " ALIGN BY DEVICE", fetchSize), names.size());
    }

    @Override
    public DeviceResultSet queryAggregates(
            Session session,
            DeviceQuery query,
            List<Measurement> values,
            List<AggregateFunction> functions)
            throws IOException {
        List<String> aggregates = new ArrayList<>();
        for (AggregateFunction function : functions) {
            values.forEach(value ->
                    aggregates.add(String.format(FUNCTIONS.get(function), value.getSqlName())));
        }
        return createAlignedResultSet(
                session.query(formatSelect(aggregates, query, session) + " ALIGN BY DEVICE"),
                aggregates.size());
    }

    @Override
    public void forEachLatestRow(
            Session session, List<Device> group, List<Measurement> values, RowVisitor visitor)
            throws IOException {
        // A BLOB cannot be represented as text.
        if (values.stream().anyMatch(value -> value.getStoredType() == TSDataType.BLOB)) {
            LastValueReader.readFromAggregates(this, session, group, values, visitor);
        } else {
            LastValueReader.readFromLastQuery(
                    session.query(formatSelectLast(values) + formatFromClause(group)),
                    values,
                    visitor);
        }
    }

    @Override
    public void forEachNewestTime(
            Session session, List<Device> group, List<Measurement> values, TimeVisitor visitor)
            throws IOException {
        selectLast(session, values, formatFromClause(group), visitor);
    }

    @Override
    public void forEachNewestTimeSince(
            Session session, long timestamp, List<Measurement> values, TimeVisitor visitor)
            throws IOException {
        selectLast(
                session,
                values,
                " FROM " + layout.formatPattern() + " WHERE time >= " + timestamp,
                visitor);
    }

    @Override
    public boolean dropsNullRows() {
        return true;
    }

    private void showDevices(Session session, String where, Consumer<Device> visitor)
            throws IOException {
        session.query("SHOW DEVICES " + layout.formatPattern() + where)
                .forEach((block, row) -> {
                    Device device = Device.parse(block.getText(0, row));
                    if (layout.findKeyValues(device).isPresent()) {
                        visitor.accept(device);
                    }
                });
    }

    private static void selectLast(
            Session session, List<Measurement> values, String fromAndWhere, TimeVisitor visitor)
            throws IOException {
        session.query(formatSelectLast(values) + fromAndWhere)
                .forEach((block, row) ->
                        visitor.visit(
                                Device.parseSeries(block.getText(1, row)),
                                block.getColumn(0).getLong(row)));
    }

    private static String formatSelectLast(List<Measurement> values) {
        return values.stream()
                .map(Measurement::getSqlName)
                .collect(Collectors.joining(", ", "SELECT LAST ", ""));
    }

    private static DeviceResultSet createAlignedResultSet(QueryResult result, int values) {
        int deviceColumn = result.startsWithTime() ? 1 : 0;
        return new DeviceResultSet(
                result,
                values,
                deviceColumn,
                1,
                (block, row) -> Device.parse(block.getText(deviceColumn, row)));
    }

    private static String formatSelect(
            List<String> expressions, DeviceQuery query, Session session) {
        return "SELECT "
                + DeviceResultSet.formatAliases(expressions)
                + formatFromClause(query.getDevices())
                + query.formatWhereClause("time", session.getPrecision());
    }

    private static String formatFromClause(List<Device> devices) {
        return devices.stream()
                .map(device -> TreePaths.formatSqlPath(device.getLevels()))
                .collect(Collectors.joining(", ", " FROM ", ""));
    }
}
