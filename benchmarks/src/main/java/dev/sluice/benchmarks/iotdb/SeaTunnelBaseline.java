package dev.sluice.benchmarks.iotdb;

import static java.util.Objects.requireNonNull;

import dev.sluice.benchmarks.Report;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.seatunnel.api.source.Collector;
import org.apache.seatunnel.api.table.type.BasicType;
import org.apache.seatunnel.api.table.type.SeaTunnelDataType;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.api.table.type.SeaTunnelRowType;
import org.apache.seatunnel.connectors.seatunnel.iotdb.sink.IoTDBSinkWriter;
import org.apache.seatunnel.connectors.seatunnel.iotdb.source.IoTDBSourceReader;
import org.apache.seatunnel.connectors.seatunnel.iotdb.source.IoTDBSourceSplit;
import org.apache.seatunnel.shade.com.typesafe.config.ConfigFactory;
import org.jspecify.annotations.Nullable;

/** SeaTunnel's own writer or reader with its defaults, driven without an engine. */
public final class SeaTunnelBaseline {

    private SeaTunnelBaseline() {}

    /** Arguments: write or read; the server's address; a database; a workload. */
    public static void main(String[] args) throws Exception {
        Map<String, Object> options =
                Map.of("node_urls", args[1], "username", "root", "password", "root");
        Workload workload = Workload.parse(args[3]);
        if (args[0].equals("write")) {
            write(options, args[2] + "_warm", workload.createWarmUpWorkload());
            System.out.println(
                    "seconds=" + Report.measureSeconds(() -> write(options, args[2], workload)));
        } else {
            read(options, args[2], workload);
            System.out.println(
                    "seconds=" + Report.measureSeconds(() -> read(options, args[2], workload)));
        }
        System.exit(0);
    }

    private static void write(Map<String, Object> connection, String database, Workload workload)
            throws IOException {
        Map<String, Object> options = new HashMap<>(connection);
        options.put("node_urls", List.of(requireNonNull(connection.get("node_urls"))));
        options.putAll(
                Map.of(
                        "storage_group",
                        "root." + database,
                        "key_device",
                        "device",
                        "key_timestamp",
                        "ts"));
        IoTDBSinkWriter writer =
                new IoTDBSinkWriter(ConfigFactory.parseMap(options), createRowType(workload));
        for (long i = 0; i < workload.rowCount(); i++) {
            @Nullable Object[] fields = new Object[2 + workload.columnCount()];
            fields[0] = workload.getTime(i);
            fields[1] = workload.getDevice(i);
            for (int column = 0; column < workload.columnCount(); column++) {
                fields[2 + column] = workload.getValue(i, column);
            }
            writer.write(new SeaTunnelRow(fields));
        }
        writer.close();
    }

    private static void read(Map<String, Object> options, String database, Workload workload)
            throws Exception {
        RowCounter rows = new RowCounter();
        IoTDBSourceReader reader = new IoTDBSourceReader(options, null, createRowType(workload));
        reader.open();
        String query =
                "SELECT "
                        + String.join(", ", workload.getColumnNames())
                        + " FROM root."
                        + database
                        + ".** ALIGN BY DEVICE";
        reader.addSplits(List.of(new IoTDBSourceSplit("0", query)));
        try {
            reader.pollNext(rows);
        } catch (Exception e) {
            // Its old client requests another page after the last row, and gets status 715.
            if (rows.count != workload.rowCount()) {
                throw e;
            }
        }
        reader.close();
        if (rows.count != workload.rowCount()) {
            throw new IllegalStateException("SeaTunnel read " + rows.count + " rows.");
        }
    }

    private static SeaTunnelRowType createRowType(Workload workload) {
        List<String> names = new ArrayList<>(List.of("ts", "device"));
        names.addAll(workload.getColumnNames());
        List<SeaTunnelDataType<?>> types =
                new ArrayList<>(List.of(BasicType.LONG_TYPE, BasicType.STRING_TYPE));
        for (int column = 0; column < workload.columnCount(); column++) {
            types.add(
                    switch (workload.getType(column)) {
                        case DOUBLE -> BasicType.DOUBLE_TYPE;
                        case FLOAT -> BasicType.FLOAT_TYPE;
                        case INT64 -> BasicType.LONG_TYPE;
                        case INT32 -> BasicType.INT_TYPE;
                        case BOOLEAN -> BasicType.BOOLEAN_TYPE;
                        case TEXT -> BasicType.STRING_TYPE;
                    });
        }
        return new SeaTunnelRowType(
                names.toArray(new String[0]), types.toArray(new SeaTunnelDataType<?>[0]));
    }

    private static final class RowCounter implements Collector<SeaTunnelRow> {
        long count;

        @Override
        public void collect(SeaTunnelRow row) {
            count++;
        }

        @Override
        public Object getCheckpointLock() {
            return this;
        }
    }
}
