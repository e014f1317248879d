package dev.sluice.druid.converter;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.common.config.Template;
import dev.sluice.common.config.TemplateVariables;
import dev.sluice.common.converter.JavaValueConverter;
import dev.sluice.druid.client.DatasourceNameValidator;
import java.io.Serializable;
import java.util.ArrayList;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

/** Resolves the datasource name of each row. */
@Internal
public final class DatasourceTemplate implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The text before each column, and after the last. */
    private final ArrayList<String> literals;

    private final ArrayList<RowType.RowField> fields = new ArrayList<>();
    private final ArrayList<RowData.FieldGetter> getters = new ArrayList<>();

    /** Throws {@link IllegalArgumentException} if {@code template} is invalid. */
    public DatasourceTemplate(String template, TemplateVariables variables, RowType rowType) {
        Template parsed = Template.parse(template, variables);
        literals = new ArrayList<>(parsed.getLiterals());
        for (String column : parsed.getColumns()) {
            int index = rowType.getFieldIndex(column);
            if (index < 0 || !rowType.getTypeAt(index).getChildren().isEmpty()) {
                throw new IllegalArgumentException(
                        String.format(
                                "{%s} must name a column of a scalar type. The columns are %s.",
                                column, rowType.getFieldNames()));
            }
            fields.add(rowType.getFields().get(index));
            getters.add(JavaValueConverter.createFieldGetter(rowType.getTypeAt(index), index));
        }

        DatasourceNameValidator.validateName(String.join("x", literals));
    }

    public boolean isFixed() {
        return fields.isEmpty();
    }

    String resolveName(RowData row) throws InvalidRowException {
        if (isFixed()) {
            return literals.get(0);
        }
        StringBuilder name = new StringBuilder(literals.get(0));
        for (int i = 0; i < fields.size(); i++) {
            Object value =
                    JavaValueConverter.toJava(
                            fields.get(i).getType(), getters.get(i).getFieldOrNull(row));
            if (value == null) {
                throw new InvalidRowException(
                        "Column '"
                                + fields.get(i).getName()
                                + "' is part of the datasource's name, and is NULL.");
            }
            name.append(ScalarConverter.toText(value)).append(literals.get(i + 1));
        }
        return name.toString();
    }

    /** The name, or the template with its columns in braces. */
    @Override
    public String toString() {
        StringBuilder template = new StringBuilder(literals.get(0));
        for (int i = 0; i < fields.size(); i++) {
            template.append('{')
                    .append(fields.get(i).getName())
                    .append('}')
                    .append(literals.get(i + 1));
        }
        return template.toString();
    }
}
