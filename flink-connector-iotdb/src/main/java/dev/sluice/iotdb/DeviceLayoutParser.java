package dev.sluice.iotdb;

import dev.sluice.common.config.InvalidOptionException;
import dev.sluice.common.config.OptionReader;
import dev.sluice.common.config.TableDefinition;
import dev.sluice.common.config.Template;
import dev.sluice.iotdb.client.TreePaths;
import dev.sluice.iotdb.schema.DeviceLayout;
import dev.sluice.iotdb.schema.KeyColumn;
import dev.sluice.iotdb.schema.NameTemplate;
import dev.sluice.iotdb.schema.TableModelLayout;
import dev.sluice.iotdb.schema.TreeModelLayout;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.types.logical.RowType;

/** Parses the options that map a row to its device. */
final class DeviceLayoutParser {
    /** Replaces each placeholder while a path is split, so that its value stays in one level. */
    private static final char PLACEHOLDER_MASK = '\0';

    private static final Pattern QUOTED = Pattern.compile("`[^`]*`");

    private DeviceLayoutParser() {}

    static boolean isTreeModel(TableDefinition table) {
        return table.getOptions().get(IoTDBOptions.MODEL) == IoTDBOptions.Model.TREE;
    }

    static DeviceLayout parse(TableDefinition table) {
        return isTreeModel(table) ? parseTreeModelLayout(table) : parseTableModelLayout(table);
    }

    static String parseDatabase(TableDefinition table) {

        Template template = parseTemplate(table, IoTDBOptions.DATABASE);
        if (!template.getColumns().isEmpty()) {
            throw table.getOptions()
                    .createInvalidValueException(
                            IoTDBOptions.DATABASE,
                            "A column placeholder is allowed in 'table-name', but not in the database name.");
        }
        return TableModelLayout.toStoredName(template.getLiterals().get(0));
    }

    static TreeModelLayout parseTreeModelLayout(TableDefinition table) {
        OptionReader options = table.getOptions();
        Stream.of(
                        IoTDBOptions.DATABASE,
                        IoTDBOptions.TABLE_NAME,
                        IoTDBOptions.TAG_COLUMNS,
                        IoTDBOptions.ATTRIBUTE_COLUMNS)
                .forEach(option -> options.checkNotSet(option, "with 'model' = 'table'"));
        int deviceIndex = table.findColumnIndex(IoTDBOptions.DEVICE_COLUMN);
        KeyColumn deviceColumn =
                deviceIndex < 0 ? null : new KeyColumn(table.getRowType(), deviceIndex);
        if (deviceColumn != null && !options.has(IoTDBOptions.PATH)) {
            return new TreeModelLayout(null, deviceColumn);
        }
        options.get(IoTDBOptions.PATH);
        List<NameTemplate> levels = parseLevels(table, deviceColumn != null);
        if (levels.isEmpty() && deviceColumn == null) {
            throw options.createInvalidValueException(
                    IoTDBOptions.PATH, "Name a device below root, or set 'device-column'.");
        }
        return new TreeModelLayout(levels, deviceColumn);
    }

    private static TableModelLayout parseTableModelLayout(TableDefinition table) {
        OptionReader options = table.getOptions();
        Stream.of(IoTDBOptions.PATH, IoTDBOptions.DEVICE_COLUMN, IoTDBOptions.ALIGNED)
                .forEach(option -> options.checkNotSet(option, "with 'model' = 'tree'"));

        NameTemplate name =
                toNameTemplate(
                        parseTemplate(table, IoTDBOptions.TABLE_NAME),
                        table,
                        IoTDBOptions.TABLE_NAME,
                        TableModelLayout::toStoredName);
        List<KeyColumn> tags = new ArrayList<>();
        for (String tag :
                options.findList(IoTDBOptions.TAG_COLUMNS)
                        .orElseGet(() -> deriveTags(table, name))) {
            tags.add(
                    new KeyColumn(
                            table.getRowType(),
                            table.getColumnIndex(tag, IoTDBOptions.TAG_COLUMNS)));
        }
        return new TableModelLayout(parseDatabase(table), name, tags);
    }

    /** Returns the primary key columns that can be tags and that no option gives another role. */
    private static List<String> deriveTags(TableDefinition table, NameTemplate tableName) {
        int timeIndex = table.findColumnIndex(IoTDBOptions.TIME_COLUMN);
        if (timeIndex < 0) {
            // Processing time is unique within a device, so no row overwrites another.
            return List.of();
        }
        RowType rowType = table.getRowType();
        List<String> tags = new ArrayList<>(table.getPrimaryKey());
        tags.remove(rowType.getFieldNames().get(timeIndex));
        Optional.ofNullable(tableName.getColumn()).map(KeyColumn::getName).ifPresent(tags::remove);
        table.getOptions().findList(IoTDBOptions.ATTRIBUTE_COLUMNS).ifPresent(tags::removeAll);
        table.getOptions().findList(IoTDBOptions.MEASUREMENT_COLUMNS).ifPresent(tags::removeAll);
        tags.removeIf(
                tag -> !KeyColumn.supportsType(rowType.getTypeAt(rowType.getFieldIndex(tag))));
        return List.copyOf(tags);
    }

    private static List<NameTemplate> parseLevels(TableDefinition table, boolean isPrefix) {
        OptionReader options = table.getOptions();
        List<Template.Token> tokens = parseTemplate(table, IoTDBOptions.PATH).getTokens();
        // A prefix includes all devices below it, so a trailing "." or ".**" is redundant.
        String path =
                maskPlaceholders(tokens).replaceFirst(isPrefix ? "\\.(\\*\\*)?\\z" : "\\.\\z", "");
        if (QUOTED.matcher(path).replaceAll("").contains("*")) {
            throw options.createInvalidValueException(
                    IoTDBOptions.PATH,
                    "Wildcards are not supported. Write {column} for a level that varies, or set 'device-column' for all devices below a prefix.");
        }
        List<String> names = TreePaths.split(path);
        if (!names.get(0).equalsIgnoreCase(TreePaths.ROOT)) {
            throw options.createInvalidValueException(
                    IoTDBOptions.PATH, "A path starts with root, as in root.plant.");
        }
        Iterator<Template.Token> placeholders =
                tokens.stream().filter(token -> token.getKind() != Template.Kind.TEXT).iterator();
        List<NameTemplate> levels = new ArrayList<>();
        for (String name : names.subList(1, names.size())) {
            NameTemplate level =
                    toNameTemplate(
                            restorePlaceholders(name, placeholders),
                            table,
                            IoTDBOptions.PATH,
                            UnaryOperator.identity());
            Optional<String> validationError =
                    level.findFixedName().flatMap(TreePaths::validateLevel);
            if (validationError.isPresent()) {
                throw options.createInvalidValueException(IoTDBOptions.PATH, validationError.get());
            }
            levels.add(level);
        }
        return levels;
    }

    private static NameTemplate toNameTemplate(
            Template template,
            TableDefinition table,
            ConfigOption<String> option,
            UnaryOperator<String> foldCase) {
        List<String> literals = template.getLiterals();
        List<String> columns = template.getColumns();
        if (columns.size() > 1) {
            throw table.getOptions()
                    .createInvalidValueException(
                            option,
                            "Two columns in one name, "
                                    + columns
                                    + ", cannot be separated on reading. Use one column for each name.");
        }
        String prefix = foldCase.apply(literals.get(0));
        return columns.isEmpty()
                ? new NameTemplate(prefix, null, "")
                : new NameTemplate(
                        prefix,
                        new KeyColumn(
                                table.getRowType(), table.getColumnIndex(columns.get(0), option)),
                        foldCase.apply(literals.get(1)));
    }

    private static Template parseTemplate(TableDefinition table, ConfigOption<String> option) {
        try {
            String template = table.getOptions().get(option);
            if (template.indexOf(PLACEHOLDER_MASK) >= 0) {
                throw new IllegalArgumentException("The value contains a NUL character.");
            }
            return Template.parse(template, table.getTemplateVariables());
        } catch (InvalidOptionException e) {
            throw e;
        } catch (IllegalArgumentException e) {
            throw table.getOptions()
                    .createInvalidValueException(option, String.valueOf(e.getMessage()));
        }
    }

    private static String maskPlaceholders(List<Template.Token> tokens) {
        return tokens.stream()
                .map(token ->
                        token.getKind() == Template.Kind.TEXT
                                ? token.getText()
                                : String.valueOf(PLACEHOLDER_MASK))
                .collect(Collectors.joining());
    }

    private static Template restorePlaceholders(
            String maskedLevel, Iterator<Template.Token> placeholders) {
        List<Template.Token> tokens = new ArrayList<>();
        for (String text : maskedLevel.split(String.valueOf(PLACEHOLDER_MASK), -1)) {
            if (!tokens.isEmpty()) {
                tokens.add(placeholders.next());
            }
            tokens.add(new Template.Token(Template.Kind.TEXT, text));
        }
        return new Template(tokens);
    }
}
