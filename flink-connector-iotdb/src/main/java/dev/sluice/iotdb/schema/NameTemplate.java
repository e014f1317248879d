package dev.sluice.iotdb.schema;

import dev.sluice.common.client.InvalidRowException;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** A path level or table name: a literal, or one column with a prefix and a suffix. */
@Internal
public final class NameTemplate implements Serializable {
    private static final long serialVersionUID = 1L;

    private final String prefix;
    private final @Nullable KeyColumn column;
    private final String suffix;

    public NameTemplate(String prefix, @Nullable KeyColumn column, String suffix) {
        this.prefix = prefix;
        this.column = column;
        this.suffix = suffix;
    }

    public @Nullable KeyColumn getColumn() {
        return column;
    }

    /** Returns the name if it has no column. */
    public Optional<String> findFixedName() {
        return column == null ? Optional.of(prefix + suffix) : Optional.empty();
    }

    /** Consumes one of {@code values} if this name has a column. */
    String expand(Iterator<@Nullable String> values) throws InvalidRowException {
        if (column == null) {
            return prefix + suffix;
        }
        String value = values.next();
        if (value == null) {
            throw new InvalidRowException(
                    "Column '" + column.getName() + "' names the device and is NULL.");
        }
        return prefix + value + suffix;
    }

    /**
     * Returns whether {@code name} matches, and adds its column's value, if any, to {@code values}.
     */
    public boolean match(String name, List<@Nullable String> values) {
        if (column == null) {
            return name.equals(prefix + suffix);
        }
        int end = name.length() - suffix.length();
        return end >= prefix.length()
                && name.startsWith(prefix)
                && name.endsWith(suffix)
                && values.add(name.substring(prefix.length(), end));
    }

    @Override
    public String toString() {
        return prefix + (column == null ? "" : "{" + column.getName() + "}") + suffix;
    }
}
