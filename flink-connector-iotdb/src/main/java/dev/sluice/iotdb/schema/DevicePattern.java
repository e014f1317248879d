package dev.sluice.iotdb.schema;

import dev.sluice.iotdb.client.TreePaths;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** A set of tree-model devices: those of a table, of a query's FROM path or of a grant. */
@Internal
public final class DevicePattern {
    /** The levels below root. A null level matches any name. */
    private final List<@Nullable String> levels;

    /** Whether the set also has every device below the levels. */
    private final boolean recursive;

    public DevicePattern(List<? extends @Nullable String> levels, boolean recursive) {
        this.levels = new ArrayList<>(levels);
        this.recursive = recursive;
    }

    /** Returns the devices at or below the levels that precede the path's first wildcard. */
    public static DevicePattern parsePrefix(String path) {
        List<String> prefix = new ArrayList<>();
        for (String level : TreePaths.parseLevels(path)) {
            if (level.contains("*") && !path.contains(TreePaths.quote(level))) {
                break;
            }
            prefix.add(level);
        }
        return new DevicePattern(prefix, true);
    }

    public int getDepth() {
        return levels.size();
    }

    public boolean isRecursive() {
        return recursive;
    }

    public Optional<DevicePattern> intersect(DevicePattern other) {
        if (getDepth() > other.getDepth()) {
            return other.intersect(this);
        }
        if (getDepth() < other.getDepth() && !recursive) {
            return Optional.empty();
        }
        List<@Nullable String> common = new ArrayList<>(other.levels);
        for (int i = 0; i < getDepth(); i++) {
            String level = levels.get(i);
            if (common.get(i) == null) {
                common.set(i, level);
            } else if (level != null && !level.equals(common.get(i))) {
                return Optional.empty();
            }
        }
        return Optional.of(new DevicePattern(common, recursive && other.recursive));
    }

    public boolean contains(DevicePattern other) {
        return intersect(other)
                .filter(common -> common.recursive == other.recursive)
                .filter(common -> Objects.equals(common.levels, other.levels))
                .isPresent();
    }

    /** Formats the narrowest scope of a GRANT that covers every device of the set. */
    public String formatGrantScope() {
        List<String> prefix = new ArrayList<>();
        for (String level : levels) {
            if (level == null) {
                break;
            }
            prefix.add(level);
        }
        return TreePaths.formatRequestPath(prefix) + ".**";
    }
}
