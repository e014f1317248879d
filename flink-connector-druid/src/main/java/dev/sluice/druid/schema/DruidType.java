package dev.sluice.druid.schema;

import dev.sluice.common.config.InvalidOptionException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;

/** The column types that the connector creates in Druid. */
@Internal
public enum DruidType {
    LONG,
    FLOAT,
    DOUBLE,
    STRING,
    ARRAY,
    JSON;

    /** Throws an {@link InvalidOptionException} for a type that has no counterpart. */
    public static DruidType fromLogicalType(
            String column, LogicalType type, DecimalMode decimalMode) {
        switch (type.getTypeRoot()) {
            case TINYINT:
            case SMALLINT:
            case INTEGER:
            case BIGINT:
                return LONG;
            case FLOAT:
                return FLOAT;
            case DOUBLE:
                return DOUBLE;
            case DECIMAL:
                return decimalMode == DecimalMode.STRING ? STRING : DOUBLE;
            case CHAR:
            case VARCHAR:
            case BOOLEAN:
            case BINARY:
            case VARBINARY:
            case DATE:
            case TIME_WITHOUT_TIME_ZONE:
            case TIMESTAMP_WITHOUT_TIME_ZONE:
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                return STRING;
            case ARRAY:
                return fromLogicalType(column, type.getChildren().get(0), decimalMode).isScalar()
                        ? ARRAY
                        : JSON;
            case MAP:
            case ROW:
                type.getChildren().forEach(child -> fromLogicalType(column, child, decimalMode));
                if (type instanceof MapType
                        && !fromLogicalType(column, ((MapType) type).getKeyType(), decimalMode)
                                .isScalar()) {
                    throw new InvalidOptionException(
                            "Column '"
                                    + column
                                    + "' has a MAP whose keys cannot be those of a JSON object.");
                }
                return JSON;
            default:
                throw new InvalidOptionException(
                        String.format(
                                "Column '%s' has the type %s, which Druid cannot store. Cast it to"
                                        + " STRING or to a number.",
                                column, type.asSummaryString()));
        }
    }

    public boolean isScalar() {
        return this != ARRAY && this != JSON;
    }

    public boolean isNumber() {
        return isScalar() && this != STRING;
    }
}
