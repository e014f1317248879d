package dev.sluice.iotdb.schema;

import dev.sluice.common.config.InvalidOptionException;
import dev.sluice.iotdb.client.Precision;
import java.util.EnumSet;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.tsfile.enums.TSDataType;

/** Maps IoTDB's types to Flink's. */
@Internal
public final class TypeMapping {
    private static final Set<TSDataType> INTEGER_TYPES =
            EnumSet.of(TSDataType.INT32, TSDataType.INT64, TSDataType.TIMESTAMP);

    private TypeMapping() {}

    static TSDataType toStoredType(String column, LogicalType type, TSDataType textType) {
        switch (type.getTypeRoot()) {
            case BOOLEAN:
                return TSDataType.BOOLEAN;
            case TINYINT:
            case SMALLINT:
            case INTEGER:
                return TSDataType.INT32;
            case BIGINT:
                return TSDataType.INT64;
            case FLOAT:
                return TSDataType.FLOAT;
            case DOUBLE:
                return TSDataType.DOUBLE;
            case CHAR:
            case VARCHAR:
                return textType;
            case BINARY:
            case VARBINARY:
                return TSDataType.BLOB;
            case DATE:
                return TSDataType.DATE;
            case TIMESTAMP_WITHOUT_TIME_ZONE:
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                return TSDataType.TIMESTAMP;
            default:
                throw new InvalidOptionException(
                        String.format(
                                "Column '%s' is %s, which IoTDB cannot store. Cast it, for example to DOUBLE or"
                                        + " STRING, or omit it from 'measurement-columns'.",
                                column, type.asSummaryString()));
        }
    }

    /** Returns the type of a catalog column. */
    public static DataType toFlink(TSDataType stored, Precision server) {
        switch (stored) {
            case BOOLEAN:
                return DataTypes.BOOLEAN();
            case INT32:
                return DataTypes.INT();
            case INT64:
                return DataTypes.BIGINT();
            case FLOAT:
                return DataTypes.FLOAT();
            case DOUBLE:
                return DataTypes.DOUBLE();
            case BLOB:
                return DataTypes.BYTES();
            case DATE:
                return DataTypes.DATE();
            case TIMESTAMP:
                return DataTypes.TIMESTAMP_LTZ(
                        server == Precision.MS ? 3 : server == Precision.US ? 6 : 9);
            default:
                return DataTypes.STRING();
        }
    }

    /** Returns whether {@code to} represents every value of {@code from}. The server casts more. */
    public static boolean isLosslessConversion(TSDataType from, TSDataType to) {
        switch (to) {
            case INT64:
            case TIMESTAMP:
                return INTEGER_TYPES.contains(from);
            case DOUBLE:
                return from == TSDataType.INT32 || from == TSDataType.FLOAT || from == to;
            case TEXT:
            case STRING:
                return from == TSDataType.TEXT || from == TSDataType.STRING;
            case BLOB:
                return from.isBinary();
            default:
                return from == to;
        }
    }

    /** A read may also narrow an integer, since it checks each value. */
    public static boolean canRead(TSDataType stored, TSDataType declared) {
        if (declared == TSDataType.TIMESTAMP) {
            return stored == TSDataType.INT64 || stored == declared;
        }
        return isLosslessConversion(stored, declared)
                || (stored == TSDataType.INT64 && declared == TSDataType.INT32);
    }

    public static String formatMismatch(String source, TSDataType stored, Measurement column) {
        return String.format(
                "%s is %s in IoTDB, and column '%s' is declared as %s. Declare it as %s.",
                source,
                stored,
                column.getName(),
                column.getType().copy(true).asSummaryString(),
                toFlink(stored, Precision.MS).getLogicalType().asSummaryString());
    }
}
