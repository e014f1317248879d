package dev.sluice.iotdb.sink.request;

import dev.sluice.iotdb.client.IoTDBServerException;
import dev.sluice.iotdb.client.Session;
import dev.sluice.iotdb.client.SqlEscaper;
import dev.sluice.iotdb.client.TableSchema;
import dev.sluice.iotdb.schema.Measurement;
import dev.sluice.iotdb.schema.TableModelLayout;
import dev.sluice.iotdb.schema.TypeMapping;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.tsfile.enums.TSDataType;
import org.jspecify.annotations.Nullable;

/** Creates a table on its first write, and checks an existing one against the Flink table. */
final class TableSchemaManager {
    private static final int MAX_CACHED_TABLES = 10_000;

    private final TableModelLayout layout;
    private final List<Measurement> values;
    private final Map<String, TableSchema> validatedSchemas = new HashMap<>();

    TableSchemaManager(TableModelLayout layout, List<Measurement> values) {
        this.layout = layout;
        this.values = values;
    }

    static TableSchema.Category getCategory(Measurement value) {
        return value.getRole() == Measurement.Role.FIELD
                ? TableSchema.Category.FIELD
                : TableSchema.Category.ATTRIBUTE;
    }

    TableSchema getSchema(Session session, String table) throws IOException {
        TableSchema schema = validatedSchemas.get(table);
        if (schema == null) {
            schema = describeOrCreate(session, table);
            validateSchema(table, schema);
            if (validatedSchemas.size() == MAX_CACHED_TABLES) {
                validatedSchemas.clear();
            }
            validatedSchemas.put(table, schema);
        }
        return schema;
    }

    /** A delete removes the whole row, so the job must declare every tag and field. */
    TableSchema getSchemaForDeletes(Session session, String table) throws IOException {
        TableSchema schema = getSchema(session, table);
        layout.requireSameTags(table, schema);
        List<String> unwrittenFields = schema.getColumns(TableSchema.Category.FIELD);
        values.forEach(value -> unwrittenFields.remove(value.getName()));
        if (!unwrittenFields.isEmpty()) {
            throw new IOException(
                    String.format(
                            "Cannot delete a row or set a value to NULL in %s.%s: IoTDB would also delete the"
                                    + " fields %s, which this job does not write. Write every field.",
                            layout.getDatabase(), table, unwrittenFields));
        }
        return schema;
    }

    private TableSchema describeOrCreate(Session session, String table) throws IOException {
        try {
            return TableSchema.fetch(session, layout.getDatabase(), table);
        } catch (IoTDBServerException e) {
            if (!e.isMissingTable()) {
                throw e;
            }
        }
        if (!session.query("SHOW DATABASES").readFirstColumn().contains(layout.getDatabase())) {
            session.execute(
                    "CREATE DATABASE IF NOT EXISTS "
                            + SqlEscaper.quoteIdentifier(layout.getDatabase()));
        }
        StringJoiner columns = new StringJoiner(", ", " (", ")");
        layout.getTagNames()
                .forEach(tag -> columns.add(SqlEscaper.quoteIdentifier(tag) + " STRING TAG"));
        values.forEach(value ->
                columns.add(
                        value.getSqlName()
                                + " "
                                + value.getStoredType()
                                + " "
                                + getCategory(value)));
        session.execute(
                "CREATE TABLE IF NOT EXISTS " + layout.formatQualifiedName(table) + columns);
        return TableSchema.fetch(session, layout.getDatabase(), table);
    }

    /** The server creates missing columns. */
    private void validateSchema(String table, TableSchema schema) throws IOException {
        String prefix = "Column " + layout.getDatabase() + "." + table + ".";
        for (String tag : layout.getTagNames()) {
            requireCategory(prefix + tag, schema.getCategory(tag), TableSchema.Category.TAG);
        }
        for (Measurement value : values) {
            requireCategory(
                    prefix + value.getName(),
                    schema.getCategory(value.getName()),
                    getCategory(value));
            TSDataType stored = schema.getTypes().get(value.getName());
            if (stored != null
                    && !TypeMapping.isLosslessConversion(value.getStoredType(), stored)) {
                throw new IOException(
                        TypeMapping.formatMismatch(prefix + value.getName(), stored, value));
            }
        }
    }

    private static void requireCategory(
            String column, TableSchema.@Nullable Category stored, TableSchema.Category declared)
            throws IOException {
        if (stored != null && stored != declared) {
            throw new IOException(
                    String.format(
                            "%s is of category %s in IoTDB, and would be written as %s. Check 'time-column',"
                                    + " 'tag-columns' and 'attribute-columns'.",
                            column, stored, declared));
        }
    }
}
