package dev.sluice.iotdb.source.statement;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.iotdb.client.Precision;
import dev.sluice.iotdb.client.QueryResult;
import dev.sluice.iotdb.client.ResultBlock;
import dev.sluice.iotdb.client.TreePaths;
import dev.sluice.iotdb.converter.ValueConverter;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.schema.Measurement;
import dev.sluice.iotdb.schema.TimeCodec;
import dev.sluice.iotdb.schema.TreeModelLayout;
import java.io.IOException;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.tsfile.block.column.Column;
import org.apache.tsfile.enums.TSDataType;
import org.jspecify.annotations.Nullable;

/** Matches the columns of a table with those of its {@code scan.query}, and converts rows. */
@Internal
public final class QueryRowConverter implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final String DEVICE = "Device";

    private final RowType rowType;
    private final Measurement[] columns;
    private final int timeIndex;
    private final int deviceIndex;
    private final @Nullable TreeModelLayout layout;
    private final Precision timeUnit;
    private final ZoneId zone;

    /**
     * {@code timeIndex} and {@code deviceIndex} are -1 if their options are not set.
     *
     * @param layout the table's {@code path}, to which device names are relative
     */
    public QueryRowConverter(
            RowType rowType,
            int timeIndex,
            int deviceIndex,
            @Nullable TreeModelLayout layout,
            Precision timeUnit,
            ZoneId zone) {
        this.rowType = rowType;
        this.columns = new Measurement[rowType.getFieldCount()];
        Arrays.setAll(
                columns,
                column -> new Measurement(rowType, column, Measurement.Role.SERIES, zone, false));
        this.timeIndex = timeIndex;
        this.deviceIndex = deviceIndex;
        this.layout = layout;
        this.timeUnit = timeUnit;
        this.zone = zone;
    }

    /** Builds rows from a result's blocks. */
    @FunctionalInterface
    interface Converter {
        RowData convert(ResultBlock block, int row) throws IOException;
    }

    Converter createConverter(QueryResult result, int[] projection, Precision server)
            throws IOException {
        int[] sources = matchColumns(result.getColumnNames(), result.startsWithTime());
        ValueConverter[] converters = new ValueConverter[projection.length];
        for (int field = 0; field < converters.length; field++) {
            converters[field] =
                    createValueConverter(
                            projection[field], result, sources[projection[field]], server);
        }
        return (block, row) -> {
            GenericRowData out = new GenericRowData(converters.length);
            for (int field = 0; field < converters.length; field++) {
                Column column = block.getColumn(sources[projection[field]]);
                out.setField(
                        field, column.isNull(row) ? null : converters[field].convert(column, row));
            }
            return out;
        };
    }

    /** Returns the result index of each table column. */
    int[] matchColumns(List<String> names, boolean startsWithTime) throws IOException {
        int[] sources =
                IntStream.range(0, columns.length)
                        .map(column -> findByName(column, names, startsWithTime))
                        .toArray();
        if (Arrays.stream(sources).allMatch(source -> source >= 0)) {
            return sources;
        }
        if (names.size() == columns.length
                && IntStream.range(0, columns.length)
                        .allMatch(column -> sources[column] < 0 || sources[column] == column)) {
            return IntStream.range(0, columns.length).toArray();
        }
        throw new IOException(
                String.format(
                        "The table's columns %s match those of 'scan.query', %s, neither by name nor by position. Use AS in the query to match the names. IoTDB omits a measurement that does not exist.",
                        rowType.getFieldNames(), names));
    }

    private int findByName(int column, List<String> names, boolean startsWithTime) {
        if (column == timeIndex && startsWithTime) {
            return 0;
        }
        String name =
                column == deviceIndex && names.contains(DEVICE)
                        ? DEVICE
                        : columns[column].getName();
        List<Predicate<String>> rules =
                List.of(
                        name::equals,
                        source -> getLastLevel(source).equals(name),
                        source -> getLastLevel(source).equalsIgnoreCase(name));
        for (Predicate<String> rule : rules) {
            int[] matches =
                    IntStream.range(0, names.size())
                            .filter(source -> rule.test(names.get(source)))
                            .toArray();
            if (matches.length > 0) {
                return matches.length == 1 ? matches[0] : -1;
            }
        }
        return -1;
    }

    private ValueConverter createValueConverter(
            int column, QueryResult result, int source, Precision server) throws IOException {
        Measurement declared = columns[column];
        if (result.getColumnType(source) == TSDataType.TIMESTAMP
                && (column == timeIndex || (source == 0 && result.startsWithTime()))) {
            TimeCodec time =
                    new TimeCodec(declared.getName(), declared.getType(), timeUnit, zone, false);
            return (values, row) -> time.fromTimestamp(values.getLong(row), server);
        }
        ValueConverter converter =
                ValueConverter.create(
                        declared,
                        result.getColumnType(source),
                        "The query's column " + result.getColumnNames().get(source),
                        server);
        return result.getColumnNames().get(source).equals(DEVICE)
                        && declared.getStoredType() == TSDataType.TEXT
                ? createDeviceConverter(column)
                : converter;
    }

    /** Formats a device as a table scan does, without the server's quotes. */
    private ValueConverter createDeviceConverter(int column) {
        return new ValueConverter() {
            private byte[] path = {};
            private StringData name = StringData.fromString("");

            @Override
            public Object convert(Column values, int row) {
                if (!Arrays.equals(path, values.getBinary(row).getValues())) {
                    path = values.getBinary(row).getValues();
                    name =
                            StringData.fromBytes(
                                    formatDeviceName(new String(path, UTF_8), column)
                                            .getBytes(UTF_8));
                }
                return name;
            }
        };
    }

    private String formatDeviceName(String path, int column) {
        Optional<List<@Nullable String>> keys =
                layout == null || column != deviceIndex
                        ? Optional.empty()
                        : layout.findKeyValues(Device.parse(path));
        return keys.map(values -> values.get(values.size() - 1))
                .orElseGet(() -> TreePaths.formatDisplayPath(TreePaths.split(path)));
    }

    private static String getLastLevel(String name) {
        List<String> levels = TreePaths.split(name);
        return levels.get(levels.size() - 1);
    }
}
