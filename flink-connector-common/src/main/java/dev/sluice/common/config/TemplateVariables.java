package dev.sluice.common.config;

import java.util.Map;
import org.apache.flink.annotation.Internal;

/** The values of the {@code ${...}} placeholders in a template. */
@Internal
public final class TemplateVariables {
    /** For DataStream jobs, which have no table. */
    public static final TemplateVariables NONE = new TemplateVariables(Map.of());

    private final Map<String, String> values;

    private TemplateVariables(Map<String, String> values) {
        this.values = values;
    }

    public static TemplateVariables of(String database, String table) {
        return new TemplateVariables(Map.of("database_name", database, "table_name", table));
    }

    /** Resolves {@code name} or {@code name:default}. */
    String resolve(String placeholder) {
        String[] nameAndDefault = placeholder.split(":", 2);
        String value = values.get(nameAndDefault[0].strip());
        if (value != null) {
            return value;
        }
        if (nameAndDefault.length == 2) {
            return nameAndDefault[1];
        }
        throw new IllegalArgumentException(
                String.format(
                        "${%1$s} has no value. SQL tables offer ${table_name} and ${database_name};"
                                + " write ${%1$s:default} for a default, or {%1$s} for a column.",
                        placeholder));
    }
}
