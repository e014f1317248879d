package dev.sluice.iotdb.client;

import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.apache.tsfile.enums.TSDataType;
import org.jspecify.annotations.Nullable;

/** The server's schema of a table-model table. Names are in lower case. */
@Internal
public final class TableSchema {

    /** A column's role. The ordinal is its code in write requests. */
    public enum Category {
        TAG,
        FIELD,
        ATTRIBUTE,
        TIME
    }

    private final Map<String, TSDataType> types = new LinkedHashMap<>();
    private final Map<String, Category> categories = new LinkedHashMap<>();

    private TableSchema() {}

    /** Throws a {@link IoTDBServerException} if the table or its database does not exist. */
    public static TableSchema fetch(Session session, String database, String table)
            throws IOException {
        TableSchema schema = new TableSchema();
        session.query(
                        "DESCRIBE "
                                + SqlEscaper.quoteIdentifier(database)
                                + "."
                                + SqlEscaper.quoteIdentifier(table))
                .forEach((block, row) -> {
                    schema.types.put(
                            block.getText(0, row), TSDataType.valueOf(block.getText(1, row)));
                    schema.categories.put(
                            block.getText(0, row), Category.valueOf(block.getText(2, row)));
                });
        return schema;
    }

    /** Returns the column types in table order. */
    public Map<String, TSDataType> getTypes() {
        return Collections.unmodifiableMap(types);
    }

    public @Nullable Category getCategory(String column) {
        return categories.get(column);
    }

    public List<String> getColumns(Category category) {
        return categories.keySet().stream()
                .filter(column -> categories.get(column) == category)
                .collect(Collectors.toList());
    }

    public String getTimeColumn() {
        return getColumns(Category.TIME).get(0);
    }
}
