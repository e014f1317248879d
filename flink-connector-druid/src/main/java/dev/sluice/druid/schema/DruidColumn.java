package dev.sluice.druid.schema;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.common.config.InvalidOptionException;
import dev.sluice.druid.client.JsonMappers;
import java.io.Serializable;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.types.logical.LogicalType;

/** A column other than the time column, and its Druid type. */
@Internal
public final class DruidColumn implements Serializable {
    private static final long serialVersionUID = 1L;

    /** A segment lists its columns and its internal files in one comma-separated file. */
    private static final Pattern INVALID_NAME =
            Pattern.compile("(?s).*[,\\p{Cc}].*|\\s*|index\\.drd|metadata\\.drd|__time");

    private final int index;
    private final LogicalType type;
    private final DecimalMode decimalMode;
    private final String name;
    private final DruidType druidType;

    public DruidColumn(String name, int index, LogicalType type, DecimalMode decimalMode) {
        this.name = checkName(name);
        this.index = index;
        this.type = type;
        this.decimalMode = decimalMode;
        this.druidType = DruidType.fromLogicalType(name, type, decimalMode);
    }

    public LogicalType getType() {
        return type;
    }

    public int getIndex() {
        return index;
    }

    public DecimalMode getDecimalMode() {
        return decimalMode;
    }

    /** Returns the name, or throws an {@link InvalidOptionException}. */
    public static String checkName(String name) {
        if (INVALID_NAME.matcher(name).matches()) {
            throw new InvalidOptionException(
                    "Druid cannot store a column named '"
                            + name
                            + "'. A name may contain no comma or control"
                            + " character, and __time can only be the 'time-column'.");
        }
        return name;
    }

    public String getName() {
        return name;
    }

    public DruidType getDruidType() {
        return druidType;
    }

    /** Returns the column's entry in a {@code dimensionsSpec}. */
    public ObjectNode toDimensionSpec() {
        if (druidType != DruidType.ARRAY) {
            return JsonMappers.createTyped(druidType.name().toLowerCase(Locale.ROOT))
                    .put("name", name);
        }
        DruidType element = DruidType.fromLogicalType(name, type.getChildren().get(0), decimalMode);
        return JsonMappers.createTyped("auto")
                .put("name", name)
                .put(
                        "castToType",
                        "ARRAY<" + (element == DruidType.FLOAT ? DruidType.DOUBLE : element) + ">");
    }
}
