package dev.sluice.iotdb.query;

import dev.sluice.iotdb.client.Session;
import dev.sluice.iotdb.client.TreePaths;
import dev.sluice.iotdb.schema.Device;
import dev.sluice.iotdb.schema.DevicePattern;
import dev.sluice.iotdb.schema.Measurement;
import dev.sluice.iotdb.schema.TableMapping;
import dev.sluice.iotdb.schema.TreeModelLayout;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;

/**
 * Rejects a tree-model read with a wrong name or a missing privilege. IoTDB reports neither: it
 * returns no rows, as it does for a path that exists and is empty.
 */
@Internal
public final class TreeReadValidator {
    private static final int SERIES_SAMPLE_SIZE = 100;
    private static final int MAX_SERIES_IN_MESSAGE = 5;

    private final Session session;

    public TreeReadValidator(Session session) {
        this.session = session;
    }

    /** Validates the privileges and the database of each FROM path of a {@code scan.query}. */
    public void validateQueryPaths(List<String> paths) throws IOException {
        ReadPrivileges privileges = ReadPrivileges.fetch(session);
        for (String path : paths) {
            DevicePattern devices = DevicePattern.parsePrefix(path);
            privileges.requireReadData(devices);
            if (privileges.canListReadableDevices(devices) && listSeriesBelow(path).isEmpty()) {
                requireDatabase(devices, path, "scan.query");
            }
        }
    }

    /** Accepts a query result without value columns only if its FROM paths have no series. */
    public void requireEmptyQueryPaths(List<String> paths) throws IOException {
        for (String path : paths) {
            List<String> series = listSeriesBelow(path);
            if (!series.isEmpty()) {
                throw new IOException(
                        String.format(
                                "'scan.query' selects no series, although %s has some, such as %s. Check the"
                                        + " measurement names, and end a prefix in FROM with .** to include its devices.",
                                path, formatSample(series)));
            }
        }
    }

    /** See {@link Dialect#validateRead}. */
    void validateTable(
            TableMapping table, TreeModelLayout layout, boolean listsDevices, boolean mustExist)
            throws IOException {
        DevicePattern devices = layout.getDevicePattern();
        ReadPrivileges privileges = ReadPrivileges.fetch(session);
        privileges.requireReadData(devices);
        if (listsDevices) {
            privileges.requireReadSchema(devices);
        } else if (!privileges.canListReadableDevices(devices)) {
            // Named devices are readable with READ_DATA alone, but their schema is not visible.
            return;
        }
        List<String> sample = listSeries(layout.formatPattern() + ".*");
        if (!sample.isEmpty() && hasAnySeries(layout, table.getMeasurements())) {
            for (Measurement column : table.getPossibleTimeColumns()) {
                if (!hasAnySeries(layout, List.of(column))) {
                    throw new IOException(table.formatMissingTimeError(column.getIndex()));
                }
            }
            return;
        }
        sample.removeIf(series -> layout.findKeyValues(Device.parseSeries(series)).isEmpty());
        if (!sample.isEmpty()) {
            throw new IOException(
                    String.format(
                            "No device of %s has any of the declared measurements %s. The stored series"
                                    + " include %s. Name the columns after the measurements, with the same case.",
                            layout,
                            table.getMeasurements().stream()
                                    .map(Measurement::getName)
                                    .collect(Collectors.toList()),
                            formatSample(sample)));
        }
        if (!devices.isRecursive()) {
            requireNoNestedDevice(layout, devices.getDepth());
        }
        if (mustExist) {
            requireDatabase(devices, layout.toString(), "path");
        }
    }

    private boolean hasAnySeries(TreeModelLayout layout, List<Measurement> measurements)
            throws IOException {
        for (Measurement measurement : measurements) {
            if (!listSeries(layout.formatPattern() + "." + measurement.getSqlName()).isEmpty()) {
                return true;
            }
        }
        return false;
    }

    private void requireNoNestedDevice(TreeModelLayout layout, int depth) throws IOException {
        for (String series : listSeries(layout.formatPattern() + ".*.**")) {
            Device device = Device.parseSeries(series);
            if (layout.findKeyValues(new Device(device.getLevels().subList(0, depth)))
                    .isPresent()) {
                throw new IOException(
                        String.format(
                                "'path' = '%s' matches no device, and is a prefix of devices such as %s."
                                        + " Set 'device-column' to read all devices below it, or name one in 'path'.",
                                layout, device.getPath()));
            }
        }
    }

    private void requireDatabase(DevicePattern devices, String path, String optionKey)
            throws IOException {
        List<String> databases = session.query("SHOW DATABASES").readFirstColumn();
        if (devices.getDepth() > 0
                && databases.stream()
                        .map(database -> new DevicePattern(TreePaths.parseLevels(database), true))
                        .noneMatch(database -> database.intersect(devices).isPresent())) {
            throw new IOException(
                    String.format(
                            "No database contains %s. Correct '%s', or create the database. User '%s' can see %s.",
                            path,
                            optionKey,
                            session.getUsername(),
                            databases.isEmpty() ? "no database" : formatSample(databases)));
        }
    }

    private List<String> listSeriesBelow(String path) throws IOException {
        return listSeries(path + ".**");
    }

    private List<String> listSeries(String pattern) throws IOException {
        return session.query("SHOW TIMESERIES " + pattern + " LIMIT " + SERIES_SAMPLE_SIZE)
                .readFirstColumn();
    }

    private static String formatSample(List<String> paths) {
        return paths.stream().limit(MAX_SERIES_IN_MESSAGE).collect(Collectors.joining(", "))
                + (paths.size() > MAX_SERIES_IN_MESSAGE ? ", ..." : "");
    }
}
