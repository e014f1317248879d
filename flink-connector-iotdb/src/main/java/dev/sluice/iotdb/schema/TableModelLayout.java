package dev.sluice.iotdb.schema;

import static java.util.Objects.requireNonNull;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.iotdb.client.SqlEscaper;
import dev.sluice.iotdb.client.TableSchema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The table model: a table, whose name may hold a column, and its TAG columns. */
@Internal
public final class TableModelLayout implements DeviceLayout {
    private static final long serialVersionUID = 1L;

    /** In a query, = and IN can treat a tag with this character as a pattern. LIKE does not. */
    private static final String WILDCARD = "*";

    private final String database;
    private final NameTemplate table;
    private final ArrayList<String> tagNames = new ArrayList<>();
    private final ArrayList<KeyColumn> columns = new ArrayList<>();

    public TableModelLayout(String database, NameTemplate table, List<KeyColumn> tags) {
        this.database = toStoredName(database);
        this.table = table;
        if (table.getColumn() != null) {
            columns.add(table.getColumn());
        }
        columns.addAll(tags);
        tags.forEach(tag -> tagNames.add(toStoredName(tag.getName())));
    }

    /** The table model folds every name to lower case, quoted or not. */
    public static String toStoredName(String name) {
        return name.toLowerCase(Locale.ENGLISH);
    }

    public String getDatabase() {
        return database;
    }

    public List<String> getTagNames() {
        return tagNames;
    }

    public String formatQualifiedName(String tableName) {
        return SqlEscaper.quoteIdentifier(database) + "." + SqlEscaper.quoteIdentifier(tableName);
    }

    @Override
    public List<KeyColumn> getKeyColumns() {
        return columns;
    }

    @Override
    public Device createDevice(List<@Nullable String> values) throws InvalidRowException {
        Iterator<@Nullable String> next = values.iterator();
        String name = table.expand(next);
        if (name.isEmpty() || !name.equals(toStoredName(name))) {
            throw new InvalidRowException(
                    "The table name '"
                            + name
                            + "' is empty or has capitals, which IoTDB would fold to lower case.");
        }
        List<@Nullable String> names = new ArrayList<>(List.of(name));
        next.forEachRemaining(names::add);
        return new Device(names);
    }

    @Override
    public Optional<List<@Nullable String>> findKeyValues(Device device) {
        List<@Nullable String> values = new ArrayList<>();
        if (!table.match(device.getTable(), values)) {
            return Optional.empty();
        }
        values.addAll(device.getTags());
        return Optional.of(values);
    }

    @Override
    public String formatColumnName(Device device, Measurement value) {
        return "Column " + database + "." + device.getTable() + "." + value.getName();
    }

    @Override
    public boolean hasDynamicTableName() {
        return table.getColumn() != null;
    }

    /** If a tag were missing, rows of different devices would be attributed to one device. */
    public void requireSameTags(String tableName, TableSchema schema) throws IOException {
        List<String> stored = schema.getColumns(TableSchema.Category.TAG);
        if (!Set.copyOf(stored).equals(Set.copyOf(tagNames))) {
            throw new IOException(
                    String.format(
                            "Table %s.%s has the tags %s, and 'tag-columns' lists %s. List exactly the table's tags."
                                    + " Without that option, the primary key supplies the tags.",
                            database, tableName, stored, tagNames));
        }
    }

    /** Returns the query condition that matches exactly {@code devices}. */
    public String formatCondition(Collection<Device> devices) {
        if (tagNames.size() == 1
                && devices.size() > 1
                && devices.stream()
                        .map(device -> device.getTags().get(0))
                        .noneMatch(tag -> tag == null || tag.contains(WILDCARD))) {
            return devices.stream()
                    .map(device -> SqlEscaper.quoteLiteral(requireNonNull(device.getTags().get(0))))
                    .collect(
                            Collectors.joining(
                                    ", ",
                                    SqlEscaper.quoteIdentifier(tagNames.get(0)) + " IN (",
                                    ")"));
        }
        return devices.stream()
                .map(device -> formatCondition(device, TableModelLayout::formatQueryMatch))
                .collect(Collectors.joining(" OR ", "(", ")"));
    }

    /** A DELETE supports neither LIKE nor wildcards. */
    public String formatDeleteCondition(Device device) {
        return formatCondition(device, TableModelLayout::formatEquality);
    }

    private static String formatQueryMatch(String tag) {
        return tag.contains(WILDCARD)
                ? " LIKE " + SqlEscaper.quoteLiteral(tag.replaceAll("[%_!]", "!$0")) + " ESCAPE '!'"
                : formatEquality(tag);
    }

    private static String formatEquality(String tag) {
        return " = " + SqlEscaper.quoteLiteral(tag);
    }

    private String formatCondition(Device device, UnaryOperator<String> match) {
        StringJoiner condition = new StringJoiner(" AND ").setEmptyValue("true");
        for (int i = 0; i < tagNames.size(); i++) {
            String tag = device.getTags().get(i);
            String name = SqlEscaper.quoteIdentifier(tagNames.get(i));
            condition.add(name + (tag == null ? " IS NULL" : match.apply(tag)));
        }
        return condition.toString();
    }

    public NameTemplate getTableTemplate() {
        return table;
    }

    @Override
    public String toString() {
        return database + "." + table;
    }
}
