package dev.sluice.iotdb.sink.request;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.iotdb.client.Precision;
import dev.sluice.iotdb.client.QueryResult;
import dev.sluice.iotdb.client.Session;
import dev.sluice.iotdb.client.TreePaths;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.schema.Measurement;
import dev.sluice.iotdb.schema.TreeModelLayout;
import dev.sluice.iotdb.schema.TypeMapping;
import dev.sluice.iotdb.sink.buffer.DeviceRowGroup;
import dev.sluice.iotdb.sink.buffer.RowBuffer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.flink.annotation.Internal;
import org.apache.tsfile.enums.TSDataType;
import org.jspecify.annotations.Nullable;

/**
 * Rejects values that an existing series would silently change: the server casts integers to floats
 * and any type to text, and two encodings round. All workers share one instance.
 */
@Internal
public final class SeriesTypeValidator {
    private static final Set<String> ROUNDING_ENCODINGS = Set.of("RLE", "TS_2DIFF");

    /** The server's default {@code float_precision} keeps two decimals. */
    private static final double ROUNDING_SCALE = 100;

    private static final long MIN_RELIST_NANOS = TimeUnit.MINUTES.toNanos(1);

    /** Limits listing to 1% of the elapsed time. */
    private static final int RELIST_COST_FACTOR = 100;

    private final TreeModelLayout layout;
    private final List<Measurement> values;
    private final Map<String, Integer> valueByName = new HashMap<>();
    private final boolean allowRounding;
    private final Map<List<String>, SchemaCacheEntry> scopes = new HashMap<>();

    public SeriesTypeValidator(
            TreeModelLayout layout, List<Measurement> values, boolean allowRounding) {
        this.layout = layout;
        this.values = values;
        this.allowRounding = allowRounding;
        for (int i = 0; i < values.size(); i++) {
            valueByName.put(values.get(i).getName(), i);
        }
    }

    synchronized void validateRows(Session session, RowBuffer batch, List<DeviceRowGroup> groups)
            throws IOException {
        long now = System.nanoTime();
        for (DeviceRowGroup group : groups) {
            List<String> prefix = layout.getScope(group.getDevice());
            SchemaCacheEntry scope = scopes.get(prefix);
            if (scope == null || now - scope.validUntil > 0) {
                scope = fetchSchema(session, prefix);
                scopes.put(List.copyOf(prefix), scope);
            }
            for (IncompatibleSeries incompatible :
                    scope.incompatibleSeries.getOrDefault(group.getDevice(), List.of())) {
                incompatible.validateRows(batch, group);
            }
        }
    }

    /** Returns whether the levels of {@code database} contain or lie within a written path. */
    synchronized boolean overlapsWrites(List<String> database) {
        return scopes.keySet().stream()
                .anyMatch(prefix -> {
                    int shared = Math.min(prefix.size(), database.size());
                    return prefix.subList(0, shared).equals(database.subList(0, shared));
                });
    }

    private SchemaCacheEntry fetchSchema(Session session, List<String> prefix) throws IOException {
        long start = System.nanoTime();
        Map<Device, List<IncompatibleSeries>> incompatibleSeries = new HashMap<>();
        QueryResult series =
                session.query("SHOW TIMESERIES " + TreePaths.formatSqlPath(prefix) + ".**");
        int typeColumn = series.getColumnNames().indexOf("DataType");
        int encodingColumn = series.getColumnNames().indexOf("Encoding");
        series.forEach((block, row) -> {
            List<String> levels = TreePaths.parseLevels(block.getText(0, row));
            Integer value = valueByName.get(levels.get(levels.size() - 1));
            if (value == null) {
                return;
            }
            IncompatibleSeries incompatible =
                    new IncompatibleSeries(
                            value,
                            TSDataType.valueOf(block.getText(typeColumn, row)),
                            block.getTextOrNull(encodingColumn, row));
            if (incompatible.hasWrongType() || incompatible.hasLossyEncoding()) {
                incompatibleSeries
                        .computeIfAbsent(
                                Device.parseSeries(block.getText(0, row)),
                                device -> new ArrayList<>())
                        .add(incompatible);
            }
        });
        long end = System.nanoTime();
        return new SchemaCacheEntry(
                incompatibleSeries,
                end + Math.max(MIN_RELIST_NANOS, RELIST_COST_FACTOR * (end - start)));
    }

    /** The incompatible series below one prefix. */
    private static final class SchemaCacheEntry {
        final Map<Device, List<IncompatibleSeries>> incompatibleSeries;
        final long validUntil;

        SchemaCacheEntry(
                Map<Device, List<IncompatibleSeries>> incompatibleSeries, long validUntil) {
            this.incompatibleSeries = incompatibleSeries;
            this.validUntil = validUntil;
        }
    }

    /** A series that cannot store every value of its column. */
    private final class IncompatibleSeries {
        private final int value;
        private final TSDataType stored;
        private final boolean roundingEncoding;

        IncompatibleSeries(int value, TSDataType stored, @Nullable String encoding) {
            this.value = value;
            this.stored = stored;
            this.roundingEncoding = encoding != null && ROUNDING_ENCODINGS.contains(encoding);
        }

        boolean hasWrongType() {
            return !TypeMapping.isLosslessConversion(values.get(value).getStoredType(), stored);
        }

        boolean hasLossyEncoding() {
            return roundingEncoding
                    && !allowRounding
                    && (stored == TSDataType.FLOAT || stored == TSDataType.DOUBLE);
        }

        void validateRows(RowBuffer batch, DeviceRowGroup group) throws InvalidRowException {
            Measurement column = values.get(value);
            for (int row : group.getRows()) {
                if (batch.hasValue(row, value) && hasWrongType()) {
                    throw InvalidRowException.forSchemaMismatch(
                            TypeMapping.formatMismatch(formatSeriesName(group), stored, column));
                }
                if (batch.hasValue(row, value)
                        && !isUnchangedByRounding(
                                (Number)
                                        column.decodeBits(
                                                batch.getBits(row, value), Precision.MS))) {
                    throw new InvalidRowException(
                            formatSeriesName(group)
                                    + " has the encoding RLE or TS_2DIFF, which would round the value to two decimals."
                                    + " Use a GORILLA series, or set 'sink.allow-rounding' = 'true'.");
                }
            }
        }

        private String formatSeriesName(DeviceRowGroup group) {
            return layout.formatColumnName(group.getDevice(), values.get(value));
        }

        private boolean isUnchangedByRounding(Number number) {
            double rounded = Math.round(number.doubleValue() * ROUNDING_SCALE) / ROUNDING_SCALE;
            return stored == TSDataType.FLOAT
                    ? (float) rounded == number.floatValue()
                    : rounded == number.doubleValue();
        }
    }
}
