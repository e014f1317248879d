package dev.sluice.common.converter;

import dev.sluice.common.config.InvalidOptionException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/** Collects the columns that are declared on a DataStream builder. */
@Internal
public final class RowTypeBuilder {
    private final Map<String, LogicalType> types = new LinkedHashMap<>();

    public void add(String name, LogicalType type) {
        if (types.putIfAbsent(name, type) != null) {
            throw new InvalidOptionException("Column '" + name + "' is declared twice.");
        }
    }

    public RowType build() {
        if (types.isEmpty()) {
            throw new InvalidOptionException(
                    "No column is declared. Call column(...) once for each.");
        }
        return RowType.of(
                types.values().toArray(new LogicalType[0]), types.keySet().toArray(new String[0]));
    }
}
