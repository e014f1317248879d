package dev.sluice.iotdb.schema;

import static java.util.Objects.requireNonNull;

import dev.sluice.iotdb.client.TreePaths;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.types.StringValue;
import org.jspecify.annotations.Nullable;

/**
 * A device identifier: the levels below root in the tree model, or the table name and the tag
 * values in the table model.
 */
@Internal
public final class Device implements Comparable<Device> {
    private static final Comparator<@Nullable String> NAME_ORDER =
            Comparator.nullsFirst(Comparator.naturalOrder());

    private final @Nullable String[] names;
    private final int hash;
    private @Nullable String path;

    public Device(List<? extends @Nullable String> names) {
        this.names = names.toArray(new String[0]);
        this.hash = Arrays.hashCode(this.names);
    }

    public static Device parse(String path) {
        return new Device(TreePaths.parseLevels(path));
    }

    /** Returns the device of the series at {@code path}. */
    public static Device parseSeries(String path) {
        List<String> levels = TreePaths.parseLevels(path);
        return new Device(levels.subList(0, levels.size() - 1));
    }

    public static Device readFrom(DataInput in) throws IOException {
        List<@Nullable String> names = new ArrayList<>();
        for (int count = in.readInt(); count > 0; count--) {
            names.add(StringValue.readString(in));
        }
        return new Device(names);
    }

    /** This format is part of savepoints. */
    public void writeTo(DataOutput out) throws IOException {
        out.writeInt(names.length);
        for (String name : names) {
            StringValue.writeString(name, out);
        }
    }

    /** Tree model only. */
    public List<String> getLevels() {
        return Arrays.asList(names);
    }

    /** Tree model only. */
    public String getPath() {
        String cachedPath = path;
        if (cachedPath == null) {
            cachedPath = TreePaths.formatRequestPath(getLevels());
            path = cachedPath;
        }
        return cachedPath;
    }

    /** Table model only. */
    public String getTable() {
        return requireNonNull(names[0]);
    }

    /** Table model only. */
    public List<@Nullable String> getTags() {
        return Arrays.asList(names).subList(1, names.length);
    }

    @Override
    public int compareTo(Device other) {
        return Arrays.compare(names, other.names, NAME_ORDER);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Device && Arrays.equals(names, ((Device) other).names);
    }

    /** Must be equal in every JVM and release: it assigns devices to bucket splits. */
    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return Arrays.toString(names);
    }
}
