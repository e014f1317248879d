package dev.sluice.benchmarks.iotdb;

import dev.sluice.benchmarks.Report;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iotdb.session.Session;
import org.apache.tsfile.enums.ColumnCategory;
import org.apache.tsfile.enums.TSDataType;
import org.apache.tsfile.write.record.Tablet;
import org.apache.tsfile.write.schema.IMeasurementSchema;
import org.apache.tsfile.write.schema.MeasurementSchema;
import org.jspecify.annotations.Nullable;

/** Bare loops over IoTDB's own client. The tablet loops end with a flush, as Sluice does. */
public final class ClientBaseline {
    private static final int RECORDS_PER_CALL = 1_024;
    private static final int TABLET_ROWS_PER_CALL = 100_000;

    private final Session session;
    private final String database;
    private final Workload workload;
    private final List<String> names;
    private final List<TSDataType> types;

    private ClientBaseline(Session session, String database, Workload workload) {
        this.session = session;
        this.database = database;
        this.workload = workload;
        this.names = workload.getColumnNames();
        this.types =
                IntStream.range(0, workload.columnCount())
                        .mapToObj(column -> TSDataType.valueOf(workload.getType(column).name()))
                        .toList();
    }

    /** Arguments: records, tablets or table; the server's address; a database; a workload. */
    public static void main(String[] args) throws Exception {
        Workload workload = Workload.parse(args[3]);
        try (Session session =
                new Session.Builder()
                        .nodeUrls(List.of(args[1]))
                        .sqlDialect(args[0].equals("table") ? "table" : "tree")
                        .enableAutoFetch(false)
                        .enableRedirection(false)
                        .build()) {
            session.open(false);
            new ClientBaseline(session, args[2] + "_warm", workload.createWarmUpWorkload())
                    .write(args[0]);
            System.out.println(
                    "seconds="
                            + Report.measureSeconds(() ->
                                    new ClientBaseline(session, args[2], workload).write(args[0])));
        }
    }

    private void write(String writeMode) throws Exception {
        if (writeMode.equals("table")) {
            session.executeNonQueryStatement("CREATE DATABASE " + database);
            session.executeNonQueryStatement("USE " + database);
        }
        int batchSize =
                writeMode.equals("records")
                        ? RECORDS_PER_CALL
                        : Math.max(
                                workload.deviceCount(),
                                TABLET_ROWS_PER_CALL * 10 / Math.max(10, workload.columnCount()));
        for (long from = 0; from < workload.rowCount(); from += batchSize) {
            long to = Math.min(workload.rowCount(), from + batchSize);
            switch (writeMode) {
                case "records" -> insertRecords(from, to);
                case "tablets" -> insertTreeTablets(from, to);
                default -> insertTableTablets(from, to);
            }
        }
        if (!writeMode.equals("records")) {
            session.executeNonQueryStatement(
                    "FLUSH " + (writeMode.equals("table") ? "" : "root.") + database);
        }
    }

    private void insertRecords(long from, long to) throws Exception {
        List<String> devices = new ArrayList<>();
        List<Long> times = new ArrayList<>();
        List<List<@Nullable Object>> values = new ArrayList<>();
        for (long i = from; i < to; i++) {
            devices.add("root." + database + "." + workload.getDevice(i));
            times.add(workload.getTime(i));
            List<@Nullable Object> row = new ArrayList<>();
            for (int column = 0; column < workload.columnCount(); column++) {
                row.add(workload.getValue(i, column));
            }
            values.add(row);
        }
        session.insertRecords(
                devices,
                times,
                Collections.nCopies(values.size(), names),
                Collections.nCopies(values.size(), types),
                values);
    }

    private void insertTreeTablets(long from, long to) throws Exception {
        List<IMeasurementSchema> schema = new ArrayList<>();
        IntStream.range(0, names.size())
                .forEach(column ->
                        schema.add(new MeasurementSchema(names.get(column), types.get(column))));
        Map<String, Tablet> tablets = new HashMap<>();
        for (long first = from; first < Math.min(to, from + workload.deviceCount()); first++) {
            Tablet tablet =
                    new Tablet(
                            "root." + database + "." + workload.getDevice(first),
                            schema,
                            getRowsPerDevice(from, to));
            fillTablet(tablet, first, to, 0);
            tablets.put(tablet.getDeviceId(), tablet);
        }
        session.insertAlignedTablets(tablets);
    }

    /** A tablet for each device: the client would sort a mixed one by time, which is far slower. */
    private void insertTableTablets(long from, long to) throws Exception {
        List<String> columns = Stream.concat(Stream.of("device"), names.stream()).toList();
        List<TSDataType> columnTypes =
                Stream.concat(Stream.of(TSDataType.STRING), types.stream()).toList();
        List<ColumnCategory> categories =
                Stream.concat(
                                Stream.of(ColumnCategory.TAG),
                                names.stream().map(name -> ColumnCategory.FIELD))
                        .toList();
        for (long first = from; first < Math.min(to, from + workload.deviceCount()); first++) {
            Tablet tablet =
                    new Tablet(
                            "readings",
                            columns,
                            columnTypes,
                            categories,
                            getRowsPerDevice(from, to));
            fillTablet(tablet, first, to, 1);
            for (int row = 0; row < tablet.getRowSize(); row++) {
                tablet.addValue(row, 0, workload.getDevice(first));
            }
            session.insertRelationalTablet(tablet);
        }
    }

    private int getRowsPerDevice(long from, long to) {
        return (int) ((to - from) / workload.deviceCount()) + 1;
    }

    private void fillTablet(Tablet tablet, long first, long to, int firstColumn) {
        int row = 0;
        for (long i = first; i < to; i += workload.deviceCount(), row++) {
            tablet.addTimestamp(row, workload.getTime(i));
            for (int column = 0; column < workload.columnCount(); column++) {
                Object value = workload.getValue(i, column);
                if (value instanceof Double number) {
                    tablet.addValue(row, firstColumn + column, number.doubleValue());
                } else if (value instanceof Float number) {
                    tablet.addValue(row, firstColumn + column, number.floatValue());
                } else if (value instanceof Long number) {
                    tablet.addValue(row, firstColumn + column, number.longValue());
                } else if (value instanceof Integer number) {
                    tablet.addValue(row, firstColumn + column, number.intValue());
                } else if (value instanceof Boolean flag) {
                    tablet.addValue(row, firstColumn + column, flag.booleanValue());
                } else if (value instanceof String text) {
                    tablet.addValue(row, firstColumn + column, text);
                }
            }
        }
    }
}
