package dev.sluice.obhbase;

import static dev.sluice.obhbase.ObHBaseOptions.BINARY_COLUMNS;
import static dev.sluice.obhbase.ObHBaseOptions.CELL_COLUMNS;
import static dev.sluice.obhbase.ObHBaseOptions.COLUMN_FAMILY;
import static dev.sluice.obhbase.ObHBaseOptions.ENCODING;
import static dev.sluice.obhbase.ObHBaseOptions.MAP_KEY_ENCODING;
import static dev.sluice.obhbase.ObHBaseOptions.NULL_STRING_LITERAL;
import static dev.sluice.obhbase.ObHBaseOptions.ROWKEY;
import static dev.sluice.obhbase.ObHBaseOptions.ROWKEY_CHECK;
import static dev.sluice.obhbase.ObHBaseOptions.TABLE_NAME;
import static dev.sluice.obhbase.ObHBaseOptions.VERSION;
import static dev.sluice.obhbase.ObHBaseOptions.VERSION_COLUMN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.common.config.InvalidOptionException;
import dev.sluice.common.config.ListParser;
import dev.sluice.common.config.OptionReader;
import dev.sluice.common.config.TableDefinition;
import dev.sluice.common.config.Template;
import dev.sluice.obhbase.schema.BinaryCodec;
import dev.sluice.obhbase.schema.CellColumn;
import dev.sluice.obhbase.schema.Codec;
import dev.sluice.obhbase.schema.ColumnFamily;
import dev.sluice.obhbase.schema.ColumnSpec;
import dev.sluice.obhbase.schema.EscapedBinaryCodec;
import dev.sluice.obhbase.schema.MapColumn;
import dev.sluice.obhbase.schema.NullCodec;
import dev.sluice.obhbase.schema.RowKeyFormat;
import dev.sluice.obhbase.schema.StringCodec;
import dev.sluice.obhbase.schema.TableLayout;
import dev.sluice.obhbase.schema.VersionColumn;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;

/** Parses the table name, and the mapping of columns to the row key and cells. */
final class TableLayoutParser {
    private static final Pattern AS_TEXT = Pattern.compile("(?i)(.+?)\\s*:\\s*text");
    private static final String ROW_TABLE_NULL = "null";

    private final TableDefinition table;
    private final OptionReader options;
    private final RowType rowType;
    private final StringCodec stringCodec;
    private final Charset mapKeyCharset;
    private final Set<String> binaryColumns;
    private final Set<String> escapedColumns = new HashSet<>();
    private final Map<String, List<CellColumn>> cells = new LinkedHashMap<>();
    private final Map<String, MapColumn> maps = new HashMap<>();

    TableLayoutParser(TableDefinition table) {
        this.table = table;
        this.options = table.getOptions();
        this.rowType = table.getRowType();
        this.stringCodec =
                new StringCodec(
                        options.parse(ENCODING, TableLayoutParser::parseCharset).orElse(UTF_8));
        this.mapKeyCharset =
                options.parse(MAP_KEY_ENCODING, TableLayoutParser::parseCharset).orElse(UTF_8);
        this.binaryColumns = Set.copyOf(options.findList(BINARY_COLUMNS).orElse(List.of()));
    }

    String parseTableName() {
        options.get(TABLE_NAME);
        return options.parse(TABLE_NAME, this::expandTableName).orElseThrow();
    }

    TableLayout parseLayout() {
        RowKeyFormat key = createRowKeyFormat();
        options.checkMutuallyExclusive(VERSION_COLUMN, VERSION);
        int version = table.findColumnIndex(VERSION_COLUMN);
        Optional<List<String>> cellColumns = options.findList(CELL_COLUMNS);
        cellColumns.ifPresent(
                names -> names.forEach(name -> table.getColumnIndex(name, CELL_COLUMNS)));
        for (int i = 0; i < rowType.getFieldCount(); i++) {
            String name = getColumnName(i);
            if (cellColumns.isPresent()
                    ? cellColumns.get().contains(name)
                    : isQualified(name) || (i != version && !key.getColumnNames().contains(name))) {
                addToFamily(i);
            }
        }
        if (cells.isEmpty()) {
            throw new InvalidOptionException(
                    "No column is stored as a cell, and a row without cells does not exist. Add a column, or"
                            + " list a row-key column in 'cell-columns'.");
        }
        for (String name : binaryColumns) {
            if (!escapedColumns.contains(name)) {
                throw options.createInvalidValueException(
                        BINARY_COLUMNS, "'" + name + "' is not a stored STRING column.");
            }
        }
        List<ColumnFamily> families = new ArrayList<>();
        cells.forEach(
                (name, columns) -> families.add(new ColumnFamily(name, columns, maps.get(name))));
        return new TableLayout(
                rowType,
                key,
                families,
                version < 0
                        ? null
                        : new VersionColumn(
                                getColumnName(version),
                                version,
                                rowType.getTypeAt(version),
                                table.getTimeZone()),
                createNullCodec());
    }

    /** Parses a row key option: text in the table's encoding, with escapes such as \x00. */
    byte[] parseKey(String text) {
        return EscapedBinaryCodec.unescape(
                new String(stringCodec.encodeConstant(text), ISO_8859_1));
    }

    byte[][] parseKeys(String text) {
        return ListParser.split(text).stream().map(this::parseKey).toArray(byte[][]::new);
    }

    /**
     * A column named {@code family:qualifier} is a cell, even if the row key or version uses it.
     */
    private static boolean isQualified(String column) {
        return column.indexOf(':') >= 0;
    }

    private String expandTableName(String text) {
        Template template = Template.parse(text, table.getTemplateVariables());
        if (!template.getColumns().isEmpty()) {
            throw new IllegalArgumentException(
                    "All rows go to one table, so the name cannot name a column.");
        }
        String name = template.getLiterals().get(0);
        if (name.contains("$") || name.contains(":")) {
            throw new IllegalArgumentException(
                    "Set only the table name. The family goes in 'column-family', and a namespace in 'database'.");
        }
        return name;
    }

    private NullCodec createNullCodec() {
        boolean rowTable =
                rowType.getChildren().stream().anyMatch(type -> type.is(LogicalTypeRoot.ROW));
        return new NullCodec(
                options.getRawValue(NULL_STRING_LITERAL)
                        .or(() -> Optional.of(ROW_TABLE_NULL).filter(literal -> rowTable))
                        .map(stringCodec::encodeConstant)
                        .orElse(null),
                rowTable,
                options.has(NULL_STRING_LITERAL));
    }

    private RowKeyFormat createRowKeyFormat() {
        List<String> plainColumns =
                rowType.getFields().stream()
                        .filter(field -> !field.getType().is(LogicalTypeFamily.CONSTRUCTED))
                        .map(RowType.RowField::getName)
                        .collect(Collectors.toList());
        // Flink's HBase connector uses the only non-ROW column, even without a primary key.
        List<String> defaultKeyColumns =
                table.getPrimaryKey().isEmpty() ? plainColumns : table.getPrimaryKey();
        if (!options.has(ROWKEY) && defaultKeyColumns.size() == 1) {
            return new RowKeyFormat(
                    List.of(createColumnSpec(rowType.getFieldIndex(defaultKeyColumns.get(0)))),
                    List.of(new byte[0], new byte[0]),
                    true);
        }
        options.get(ROWKEY);
        boolean checked = options.get(ROWKEY_CHECK);
        return options.parse(ROWKEY, template -> parseRowKey(template, checked)).orElseThrow();
    }

    private RowKeyFormat parseRowKey(String text, boolean checked) {
        Template template = Template.parse(text, table.getTemplateVariables());
        if (template.getColumns().isEmpty()) {
            throw new IllegalArgumentException(
                    "The template has no column, so all rows would have one key. Put a column's name in braces, as in '{id}'.");
        }
        return new RowKeyFormat(
                template.getColumns().stream()
                        .map(this::parseKeyColumn)
                        .collect(Collectors.toList()),
                template.getLiterals().stream()
                        .map(stringCodec::encodeConstant)
                        .collect(Collectors.toList()),
                checked);
    }

    private ColumnSpec parseKeyColumn(String placeholder) {
        Matcher asText = AS_TEXT.matcher(placeholder);
        boolean text = rowType.getFieldIndex(placeholder) < 0 && asText.matches();
        String name = (text ? asText.group(1) : placeholder).replaceFirst("^`(.+)`$", "$1");
        int index = rowType.getFieldIndex(name);
        if (index < 0) {
            throw new IllegalArgumentException(TableDefinition.formatUnknownColumn(name, rowType));
        }
        return text ? createColumnSpec(index).withTextCodec(stringCodec) : createColumnSpec(index);
    }

    private void addToFamily(int index) {
        String name = getColumnName(index);
        LogicalType type = rowType.getTypeAt(index);
        int colon = name.indexOf(':');
        Optional<String> family =
                colon < 0 ? options.find(COLUMN_FAMILY) : Optional.of(name.substring(0, colon));
        if (type instanceof RowType) {
            List<RowType.RowField> fields = ((RowType) type).getFields();
            for (int i = 0; i < fields.size(); i++) {
                String field = fields.get(i).getName();
                LogicalType fieldType = fields.get(i).getType();
                ColumnSpec column =
                        new ColumnSpec(
                                field, i, fieldType, createCodec(name + "." + field, fieldType));
                getCells(name).add(CellColumn.ofRowField(index, fields.size(), column));
            }
        } else if (type instanceof MapType) {
            String mapFamily = family.orElse(name);
            getCells(mapFamily);
            MapType map = (MapType) type;
            if (maps.put(
                            mapFamily,
                            new MapColumn(
                                    name,
                                    index,
                                    map,
                                    mapKeyCharset,
                                    createCodec(name, map.getValueType())))
                    != null) {
                throw new InvalidOptionException(
                        "The family '"
                                + mapFamily
                                + "' has two MAP columns, so their entries would be ambiguous.");
            }
        } else if (family.isEmpty() || colon == name.length() - 1) {
            throw new InvalidOptionException(
                    "Column '"
                            + name
                            + "' has no column family. Set 'column-family', or name it `family:qualifier`.");
        } else {
            getCells(family.get())
                    .add(
                            CellColumn.ofFlatColumn(
                                    name.substring(colon + 1), createColumnSpec(index)));
        }
    }

    private List<CellColumn> getCells(String family) {
        return cells.computeIfAbsent(family, name -> new ArrayList<>());
    }

    private ColumnSpec createColumnSpec(int index) {
        LogicalType type = rowType.getTypeAt(index);
        return new ColumnSpec(
                getColumnName(index), index, type, createCodec(getColumnName(index), type));
    }

    private Codec createCodec(String column, LogicalType type) {
        if (!type.is(LogicalTypeFamily.CHARACTER_STRING)) {
            return new BinaryCodec(column, type);
        }
        if (binaryColumns.contains(column)) {
            escapedColumns.add(column);
            return new EscapedBinaryCodec();
        }
        return stringCodec;
    }

    private String getColumnName(int index) {
        return rowType.getFields().get(index).getName();
    }

    private static Charset parseCharset(String name) {
        try {
            Charset charset = Charset.forName(name);
            // Separators, digits and escapes are found in keys by their ASCII bytes.
            if (charset.canEncode()
                    && Arrays.equals("_0".getBytes(charset), "_0".getBytes(UTF_8))) {
                return charset;
            }
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("Use a charset such as UTF-8 or GBK.", e);
        }
        throw new IllegalArgumentException(
                "Use a charset that extends ASCII, such as UTF-8 or GBK.");
    }
}
