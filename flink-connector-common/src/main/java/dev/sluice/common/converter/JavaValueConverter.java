package dev.sluice.common.converter;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.common.config.InvalidOptionException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/** Converts between Flink's internal values and the Java classes that go with each SQL type. */
@Internal
public final class JavaValueConverter {
    private static final Map<Class<?>, DataType> TYPES =
            Map.ofEntries(
                    Map.entry(Boolean.class, DataTypes.BOOLEAN()),
                    Map.entry(Byte.class, DataTypes.TINYINT()),
                    Map.entry(Short.class, DataTypes.SMALLINT()),
                    Map.entry(Integer.class, DataTypes.INT()),
                    Map.entry(Long.class, DataTypes.BIGINT()),
                    Map.entry(Float.class, DataTypes.FLOAT()),
                    Map.entry(Double.class, DataTypes.DOUBLE()),
                    Map.entry(BigDecimal.class, DataTypes.DECIMAL(38, 18)),
                    Map.entry(String.class, DataTypes.STRING()),
                    Map.entry(byte[].class, DataTypes.BYTES()),
                    Map.entry(LocalDate.class, DataTypes.DATE()),
                    Map.entry(LocalTime.class, DataTypes.TIME(3)),
                    Map.entry(LocalDateTime.class, DataTypes.TIMESTAMP(9)),
                    Map.entry(Instant.class, DataTypes.TIMESTAMP_LTZ(9)));
    private static final Map<LogicalTypeRoot, Class<?>> CLASSES =
            new EnumMap<>(LogicalTypeRoot.class);

    static {
        TYPES.forEach(
                (javaClass, type) -> CLASSES.put(type.getLogicalType().getTypeRoot(), javaClass));
        CLASSES.put(LogicalTypeRoot.BINARY, byte[].class);
    }

    private static final long NANOS_PER_MILLI = 1_000_000;

    private JavaValueConverter() {}

    /** Returns the SQL type of a primitive or boxed Java class. */
    public static LogicalType getLogicalType(String column, Class<?> javaClass) {
        DataType type = TYPES.get(MethodType.methodType(javaClass).wrap().returnType());
        if (type == null) {
            throw new InvalidOptionException(
                    String.format(
                            "Column '%s' has the class %s, which has no SQL type of its own. Convert"
                                    + " it, or declare the column with a DataType.",
                            column, javaClass.getName()));
        }
        return type.getLogicalType();
    }

    /** Unlike Flink 1.20's own getters, this one checks for NULL in a NOT NULL column too. */
    public static RowData.FieldGetter createFieldGetter(LogicalType type, int index) {
        return RowData.createFieldGetter(type.copy(true), index);
    }

    /**
     * ARRAY takes a List or an array, MAP a Map, and ROW a Map by field name or a Row.
     *
     * @throws ClassCastException if the class of {@code value} does not match {@code type}
     */
    public static @Nullable Object toInternal(LogicalType type, @Nullable Object value)
            throws InvalidRowException {
        if (value == null) {
            return null;
        }
        switch (type.getTypeRoot()) {
            case CHAR:
            case VARCHAR:
                return StringData.fromString((String) value);
            case DECIMAL:
                return toDecimal((DecimalType) type, (BigDecimal) value);
            case DATE:
                return Math.toIntExact(((LocalDate) value).toEpochDay());
            case TIME_WITHOUT_TIME_ZONE:
                return (int) (((LocalTime) value).toNanoOfDay() / NANOS_PER_MILLI);
            case TIMESTAMP_WITHOUT_TIME_ZONE:
                return TimestampData.fromLocalDateTime((LocalDateTime) value);
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                return TimestampData.fromInstant((Instant) value);
            case ARRAY:
                return toArray(((ArrayType) type).getElementType(), value);
            case MAP:
                return toMap((MapType) type, (Map<?, ?>) value);
            case ROW:
                return toRow((RowType) type, value);
            default:
                return CLASSES.getOrDefault(type.getTypeRoot(), Object.class).cast(value);
        }
    }

    /** ARRAY gives a List, MAP a Map, and ROW a Map by field name. */
    public static @Nullable Object toJava(LogicalType type, @Nullable Object value) {
        if (value == null) {
            return null;
        }
        switch (type.getTypeRoot()) {
            case CHAR:
            case VARCHAR:
                return value.toString();
            case DECIMAL:
                return ((DecimalData) value).toBigDecimal();
            case DATE:
                return LocalDate.ofEpochDay((Integer) value);
            case TIME_WITHOUT_TIME_ZONE:
                return LocalTime.ofNanoOfDay((Integer) value * NANOS_PER_MILLI);
            case TIMESTAMP_WITHOUT_TIME_ZONE:
                return ((TimestampData) value).toLocalDateTime();
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                return ((TimestampData) value).toInstant();
            case ARRAY:
                return fromArray(((ArrayType) type).getElementType(), (ArrayData) value);
            case MAP:
                return fromMap((MapType) type, (MapData) value);
            case ROW:
                return toNamedValues((RowType) type, (RowData) value);
            default:
                return value;
        }
    }

    /** Returns a row's Java values by column name, in column order. */
    public static Map<String, @Nullable Object> toNamedValues(RowType type, RowData row) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        for (int i = 0; i < type.getFieldCount(); i++) {
            RowType.RowField field = type.getFields().get(i);
            values.put(
                    field.getName(),
                    toJava(
                            field.getType(),
                            createFieldGetter(field.getType(), i).getFieldOrNull(row)));
        }
        return values;
    }

    private static DecimalData toDecimal(DecimalType type, BigDecimal value)
            throws InvalidRowException {
        DecimalData decimal =
                DecimalData.fromBigDecimal(value, type.getPrecision(), type.getScale());
        if (decimal == null || decimal.toBigDecimal().compareTo(value) != 0) {
            throw new InvalidRowException(value + " does not fit " + type.asSummaryString() + ".");
        }
        return decimal;
    }

    private static ArrayData toArray(LogicalType elementType, Object value)
            throws InvalidRowException {
        Object array = value.getClass().isArray() ? value : ((Collection<?>) value).toArray();
        @Nullable Object[] elements = new Object[Array.getLength(array)];
        for (int i = 0; i < elements.length; i++) {
            elements[i] = toInternal(elementType, Array.get(array, i));
        }
        return new GenericArrayData(elements);
    }

    private static MapData toMap(MapType type, Map<?, ?> value) throws InvalidRowException {
        Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
        for (Map.Entry<?, ?> entry : value.entrySet()) {
            entries.put(
                    toInternal(type.getKeyType(), entry.getKey()),
                    toInternal(type.getValueType(), entry.getValue()));
        }
        return new GenericMapData(entries);
    }

    private static RowData toRow(RowType type, Object value) throws InvalidRowException {
        GenericRowData row = new GenericRowData(type.getFieldCount());
        for (int i = 0; i < row.getArity(); i++) {
            Object field =
                    value instanceof Row
                            ? ((Row) value).getField(i)
                            : ((Map<?, ?>) value).get(type.getFields().get(i).getName());
            row.setField(i, toInternal(type.getTypeAt(i), field));
        }
        return row;
    }

    private static List<@Nullable Object> fromArray(LogicalType elementType, ArrayData array) {
        ArrayData.ElementGetter getter = ArrayData.createElementGetter(elementType.copy(true));
        List<@Nullable Object> elements = new ArrayList<>(array.size());
        for (int i = 0; i < array.size(); i++) {
            elements.add(toJava(elementType, getter.getElementOrNull(array, i)));
        }
        return elements;
    }

    private static Map<@Nullable Object, @Nullable Object> fromMap(MapType type, MapData map) {
        List<@Nullable Object> keys = fromArray(type.getKeyType(), map.keyArray());
        List<@Nullable Object> values = fromArray(type.getValueType(), map.valueArray());
        Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            entries.put(keys.get(i), values.get(i));
        }
        return entries;
    }
}
