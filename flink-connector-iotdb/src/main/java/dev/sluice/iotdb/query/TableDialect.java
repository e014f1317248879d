package dev.sluice.iotdb.query;

import dev.sluice.common.collection.ListPartitioner;
import dev.sluice.iotdb.client.IoTDBServerException;
import dev.sluice.iotdb.client.QueryResult;
import dev.sluice.iotdb.client.ResultBlock;
import dev.sluice.iotdb.client.Session;
import dev.sluice.iotdb.client.SqlEscaper;
import dev.sluice.iotdb.client.TableSchema;
import dev.sluice.iotdb.converter.ValueConverter;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.schema.Measurement;
import dev.sluice.iotdb.schema.TableMapping;
import dev.sluice.iotdb.schema.TableModelLayout;
import dev.sluice.iotdb.schema.TimeRange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The table model's SQL. */
final class TableDialect implements Dialect {
    private final TableModelLayout layout;
    private final List<String> tags;
    private final Map<String, String> timeColumns = new HashMap<>();
    private boolean validated;

    TableDialect(TableModelLayout layout) {
        this.layout = layout;
        this.tags =
                layout.getTagNames().stream()
                        .map(SqlEscaper::quoteIdentifier)
                        .collect(Collectors.toList());
    }

    /** The server itself reports a missing privilege, table or selected column in this model. */
    @Override
    public void validateRead(
            Session session, TableMapping table, boolean listsDevices, boolean mustExist)
            throws IOException {
        if (validated) {
            return;
        }
        try {
            List<String> tableNames = listTableNames(session);
            for (Measurement column : table.getPossibleTimeColumns()) {
                if (!tableNames.isEmpty() && !hasColumn(session, tableNames, column)) {
                    throw new IOException(table.formatMissingTimeError(column.getIndex()));
                }
            }
        } catch (IoTDBServerException e) {
            if (mustExist || !e.isMissingTable()) {
                throw e;
            }
        }
        validated = true;
    }

    @Override
    public void forEachDevice(Session session, boolean mustExist, Consumer<Device> visitor)
            throws IOException {
        for (String table : listValidatedTables(session, mustExist)) {
            if (tags.isEmpty()) {
                visitor.accept(new Device(List.of(table)));
                continue;
            }
            QueryResult devices =
                    session.query("SHOW DEVICES FROM " + layout.formatQualifiedName(table));
            int[] columns =
                    layout.getTagNames().stream()
                            .mapToInt(devices.getColumnNames()::indexOf)
                            .toArray();
            devices.forEach(
                    (block, row) -> visitor.accept(readDevice(table, block, row, i -> columns[i])));
        }
    }

    @Override
    public long countDevices(Session session) throws IOException {
        LongAdder count = new LongAdder();
        for (String table : listValidatedTables(session, false)) {
            count.increment();
            session.query("COUNT DEVICES FROM " + layout.formatQualifiedName(table))
                    .forEach((block, row) ->
                            count.add(ValueConverter.readLong(block.getColumn(0), row)));
        }
        return count.sum();
    }

    @Override
    public void forEachDeviceAfter(Session session, long timestamp, Consumer<Device> visitor)
            throws IOException {
        forEachNewestTimeSince(
                session, timestamp + 1, List.of(), (device, time) -> visitor.accept(device));
    }

    @Override
    public List<List<Device>> partitionDevices(List<Device> devices, int maxSize) {
        return new ListPartitioner<Device>()
                .withLimit(device -> 1, maxSize)
                .withKey(Device::getTable)
                .partition(devices);
    }

    @Override
    public DeviceResultSet queryRows(
            Session session, DeviceQuery query, List<Measurement> values, long limit, int fetchSize)
            throws IOException {
        String table = query.getDevices().get(0).getTable();
        String time = getTimeColumn(session, table);
        // A single device needs no tags, which would be transferred with every row.
        boolean single = query.getDevices().size() == 1;
        List<String> keys = single ? List.of() : tags;
        List<String> names =
                values.stream().map(Measurement::getSqlName).collect(Collectors.toList());
        String sql =
                "SELECT "
                        + joinItems(
                                List.of(time), keys, List.of(DeviceResultSet.formatAliases(names)))
                        + formatFromAndWhere(query, session)
                        + " ORDER BY "
                        + joinItems(tags, List.of(time))
                        + (limit == NO_LIMIT ? "" : " LIMIT " + limit);
        return new DeviceResultSet(
                session.query(sql, fetchSize),
                names.size(),
                1,
                keys.size(),
                (block, row) ->
                        single
                                ? query.getDevices().get(0)
                                : readDevice(table, block, row, i -> i + 1));
    }

    @Override
    public DeviceResultSet queryAggregates(
            Session session,
            DeviceQuery query,
            List<Measurement> values,
            List<AggregateFunction> functions)
            throws IOException {
        String table = query.getDevices().get(0).getTable();
        String time = getTimeColumn(session, table);
        List<String> aggregates = new ArrayList<>();
        for (AggregateFunction function : functions) {
            values.forEach(
                    value -> aggregates.add(formatAggregate(function, value.getSqlName(), time)));
        }
        return groupByDevice(session, table, aggregates, formatFromAndWhere(query, session));
    }

    @Override
    public void forEachLatestRow(
            Session session, List<Device> group, List<Measurement> values, RowVisitor visitor)
            throws IOException {
        LastValueReader.readFromAggregates(this, session, group, values, visitor);
    }

    @Override
    public void forEachNewestTime(
            Session session, List<Device> group, List<Measurement> values, TimeVisitor visitor)
            throws IOException {
        String table = group.get(0).getTable();
        visitNewestTimes(
                session,
                table,
                formatFromAndWhere(new DeviceQuery(group, TimeRange.ALL, List.of()), session),
                visitor);
    }

    @Override
    public void forEachNewestTimeSince(
            Session session, long timestamp, List<Measurement> values, TimeVisitor visitor)
            throws IOException {
        for (String table : listValidatedTables(session, false)) {
            visitNewestTimes(
                    session,
                    table,
                    " FROM "
                            + layout.formatQualifiedName(table)
                            + " WHERE "
                            + getTimeColumn(session, table)
                            + " >= "
                            + timestamp,
                    visitor);
        }
    }

    @Override
    public boolean dropsNullRows() {
        return false;
    }

    private static String formatAggregate(AggregateFunction function, String value, String time) {
        switch (function) {
            case FIRST_TIME:
                return "min(" + time + ")";
            case LAST_TIME:
                return "max(" + time + ")";
            case LAST_VALUE:
                return "last(" + value + ")";
            case COUNT_ROWS:
                return "count(*)";
            default:
                return function.name() + "(" + value + ")";
        }
    }

    private DeviceResultSet groupByDevice(
            Session session, String table, List<String> aggregates, String fromAndWhere)
            throws IOException {
        String sql =
                "SELECT "
                        + joinItems(tags, List.of(DeviceResultSet.formatAliases(aggregates)))
                        + fromAndWhere
                        + (tags.isEmpty() ? "" : " GROUP BY " + joinItems(tags));
        return new DeviceResultSet(
                session.query(sql),
                aggregates.size(),
                0,
                tags.size(),
                (block, row) -> readDevice(table, block, row, i -> i));
    }

    private void visitNewestTimes(
            Session session, String table, String fromAndWhere, TimeVisitor visitor)
            throws IOException {
        groupByDevice(
                        session,
                        table,
                        List.of("max(" + getTimeColumn(session, table) + ")"),
                        fromAndWhere)
                .forEach((rows, row) ->
                        rows.streamLongs(row, 0, 1)
                                .forEach(time -> visitor.visit(rows.getDevice(), time)));
    }

    private List<String> listValidatedTables(Session session, boolean mustExist)
            throws IOException {
        try {
            List<String> tables = listTableNames(session);
            for (String table : tables) {
                getTimeColumn(session, table);
            }
            return tables;
        } catch (IoTDBServerException e) {
            if (mustExist || !e.isMissingTable()) {
                throw e;
            }
            return List.of();
        }
    }

    private List<String> listTableNames(Session session) throws IOException {
        Optional<String> fixedName = layout.getTableTemplate().findFixedName();
        if (fixedName.isPresent()) {
            return List.of(fixedName.get());
        }
        List<String> tableNames =
                session.query(
                                "SHOW TABLES FROM "
                                        + SqlEscaper.quoteIdentifier(layout.getDatabase()))
                        .readFirstColumn();
        tableNames.removeIf(table -> !layout.getTableTemplate().match(table, new ArrayList<>()));
        return tableNames;
    }

    private boolean hasColumn(Session session, List<String> tableNames, Measurement column)
            throws IOException {
        for (String table : tableNames) {
            if (TableSchema.fetch(session, layout.getDatabase(), table)
                            .getCategory(column.getName())
                    != null) {
                return true;
            }
        }
        return false;
    }

    /** The time column can have any name. Also validates the table's tags. */
    private String getTimeColumn(Session session, String table) throws IOException {
        String cachedName = timeColumns.get(table);
        if (cachedName == null) {
            TableSchema schema = TableSchema.fetch(session, layout.getDatabase(), table);
            layout.requireSameTags(table, schema);
            cachedName = SqlEscaper.quoteIdentifier(schema.getTimeColumn());
            timeColumns.put(table, cachedName);
        }
        return cachedName;
    }

    private String formatFromAndWhere(DeviceQuery query, Session session) throws IOException {
        String table = query.getDevices().get(0).getTable();
        return " FROM "
                + layout.formatQualifiedName(table)
                + query.formatWhereClause(
                        getTimeColumn(session, table),
                        session.getPrecision(),
                        layout.formatCondition(query.getDevices()));
    }

    private Device readDevice(
            String table, ResultBlock block, int row, IntUnaryOperator columnOfTag) {
        List<@Nullable String> names = new ArrayList<>(List.of(table));
        for (int i = 0; i < tags.size(); i++) {
            names.add(block.getTextOrNull(columnOfTag.applyAsInt(i), row));
        }
        return new Device(names);
    }

    @SafeVarargs
    private static String joinItems(List<String>... parts) {
        StringJoiner list = new StringJoiner(", ");
        for (List<String> part : parts) {
            part.stream().filter(item -> !item.isEmpty()).forEach(list::add);
        }
        return list.toString();
    }
}
