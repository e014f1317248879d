package dev.sluice.iotdb.schema;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.iotdb.client.TreePaths;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The tree model: a path template, and an optional column for the levels below it. */
@Internal
public final class TreeModelLayout implements DeviceLayout {
    private static final long serialVersionUID = 1L;

    private final ArrayList<NameTemplate> levels;
    private final @Nullable KeyColumn deviceColumn;
    private final boolean deviceColumnHasRoot;
    private final ArrayList<KeyColumn> columns = new ArrayList<>();

    /**
     * Creates a layout.
     *
     * @param levels the levels below root; null if {@code deviceColumn} holds the full path
     */
    public TreeModelLayout(@Nullable List<NameTemplate> levels, @Nullable KeyColumn deviceColumn) {
        this.levels = new ArrayList<>(levels == null ? List.of() : levels);
        this.deviceColumn = deviceColumn;
        this.deviceColumnHasRoot = levels == null;
        this.levels.stream()
                .map(NameTemplate::getColumn)
                .filter(Objects::nonNull)
                .forEach(columns::add);
        if (deviceColumn != null) {
            columns.add(deviceColumn);
        }
    }

    @Override
    public List<KeyColumn> getKeyColumns() {
        return columns;
    }

    @Override
    public Device createDevice(List<@Nullable String> values) throws InvalidRowException {
        Iterator<@Nullable String> next = values.iterator();
        List<String> names = new ArrayList<>();
        for (NameTemplate level : levels) {
            names.add(level.expand(next));
        }
        if (deviceColumn != null) {
            List<String> relativePath =
                    TreePaths.split(new NameTemplate("", deviceColumn, "").expand(next));
            if (deviceColumnHasRoot
                    && (relativePath.size() < 2 || !relativePath.get(0).equals(TreePaths.ROOT))) {
                throw new InvalidRowException(
                        "Without 'path', column '"
                                + deviceColumn.getName()
                                + "' must hold a whole path such as root.plant.pump.");
            }
            if (!deviceColumnHasRoot
                    && relativePath.size() > 1
                    && relativePath.get(0).equals(TreePaths.ROOT)) {
                throw new InvalidRowException(
                        String.format(
                                "Column '%s' holds the whole path '%s', which would be appended to 'path'."
                                        + " To write whole paths, remove 'path'.",
                                deviceColumn.getName(), TreePaths.formatDisplayPath(relativePath)));
            }
            names.addAll(
                    deviceColumnHasRoot
                            ? relativePath.subList(1, relativePath.size())
                            : relativePath);
        }
        for (String name : names) {
            Optional<String> validationError = TreePaths.validateLevel(name);
            if (validationError.isPresent()) {
                throw new InvalidRowException(validationError.get());
            }
        }
        return new Device(names);
    }

    @Override
    public Optional<List<@Nullable String>> findKeyValues(Device device) {
        List<String> names = device.getLevels();
        if (deviceColumn == null ? names.size() != levels.size() : names.size() <= levels.size()) {
            return Optional.empty();
        }
        List<@Nullable String> values = new ArrayList<>();
        for (int i = 0; i < levels.size(); i++) {
            if (!levels.get(i).match(names.get(i), values)) {
                return Optional.empty();
            }
        }
        if (deviceColumn != null) {
            String relativePath =
                    TreePaths.formatDisplayPath(names.subList(levels.size(), names.size()));
            values.add(deviceColumnHasRoot ? TreePaths.ROOT + "." + relativePath : relativePath);
        }
        return Optional.of(values);
    }

    @Override
    public String formatColumnName(Device device, Measurement value) {
        return "Series " + device.getPath() + "." + TreePaths.quoteIfNeeded(value.getName());
    }

    /** Returns the fixed prefix of the device's levels, with at least one level. */
    public List<String> getScope(Device device) {
        int fixed = 0;
        while (fixed < levels.size() && levels.get(fixed).getColumn() == null) {
            fixed++;
        }
        return device.getLevels().subList(0, Math.max(fixed, 1));
    }

    public DevicePattern getDevicePattern() {
        List<@Nullable String> names = new ArrayList<>();
        levels.forEach(level -> names.add(level.findFixedName().orElse(null)));
        return new DevicePattern(names, deviceColumn != null);
    }

    /** Returns a path pattern that matches every device of the table. */
    public String formatPattern() {
        StringBuilder pattern = new StringBuilder(TreePaths.ROOT);
        levels.forEach(level ->
                pattern.append('.')
                        .append(level.findFixedName().map(TreePaths::quote).orElse("*")));
        return deviceColumn == null ? pattern.toString() : pattern + ".**";
    }

    @Override
    public String toString() {
        return levels.stream()
                .map(level -> "." + level)
                .collect(Collectors.joining("", TreePaths.ROOT, deviceColumn == null ? "" : ".**"));
    }
}
