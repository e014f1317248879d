package dev.sluice.common.config;

import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * The options and schema that SQL factories and DataStream builders pass to a connector's config
 * parsers.
 */
@Internal
public final class TableDefinition {
    private final OptionReader options;
    private final RowType rowType;
    private final List<String> primaryKey;
    private final TemplateVariables templateVariables;
    private final ZoneId defaultZone;
    private final List<String> declaredColumns;
    private final @Nullable String rowtimeColumn;

    public TableDefinition(
            OptionReader options,
            RowType rowType,
            List<String> primaryKey,
            TemplateVariables templateVariables,
            ZoneId defaultZone) {
        this(
                options,
                rowType,
                primaryKey,
                templateVariables,
                defaultZone,
                rowType.getFieldNames(),
                null);
    }

    /** For a SQL table, whose declared columns include the computed and the metadata ones. */
    public TableDefinition(
            OptionReader options,
            RowType rowType,
            List<String> primaryKey,
            TemplateVariables templateVariables,
            ZoneId defaultZone,
            List<String> declaredColumns,
            @Nullable String rowtimeColumn) {
        this.rowtimeColumn = rowtimeColumn;
        this.declaredColumns = List.copyOf(declaredColumns);
        this.options = options;
        this.rowType = rowType;
        this.primaryKey = List.copyOf(primaryKey);
        this.templateVariables = templateVariables;
        this.defaultZone = defaultZone;
    }

    public OptionReader getOptions() {
        return options;
    }

    /** Returns the physical columns. */
    public RowType getRowType() {
        return rowType;
    }

    /** Returns the index of a physical column among all declared columns. */
    public int getDeclaredIndex(int column) {
        return declaredColumns.indexOf(rowType.getFieldNames().get(column));
    }

    /** Returns an empty list if no primary key is declared. */
    public List<String> getPrimaryKey() {
        return primaryKey;
    }

    /** Returns the column of the WATERMARK clause, which may be a computed or metadata column. */
    public Optional<String> getRowtimeColumn() {
        return Optional.ofNullable(rowtimeColumn);
    }

    public TemplateVariables getTemplateVariables() {
        return templateVariables;
    }

    public ZoneId getTimeZone() {
        return CommonOptions.getTimeZone(options, defaultZone);
    }

    /** Returns the index of {@code column}, or rejects {@code option} if the table lacks it. */
    public int getColumnIndex(String column, ConfigOption<?> option) {
        int index = rowType.getFieldIndex(column);
        if (index < 0) {
            throw options.createInvalidValueException(option, formatUnknownColumn(column, rowType));
        }
        return index;
    }

    /** Returns the index of the column that {@code option} names, or -1 if it is not set. */
    public int findColumnIndex(ConfigOption<String> option) {
        return options.find(option)
                .map(name -> getColumnIndex(name.replaceFirst("^`(.+)`$", "$1"), option))
                .orElse(-1);
    }

    /** Returns the error message for a column name that {@code rowType} lacks. */
    public static String formatUnknownColumn(String column, RowType rowType) {
        return "There is no column '"
                + column
                + "'. The columns are "
                + rowType.getFieldNames()
                + ".";
    }
}
