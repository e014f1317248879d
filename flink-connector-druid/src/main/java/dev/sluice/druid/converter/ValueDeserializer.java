package dev.sluice.druid.converter;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.sluice.common.config.TimestampParser;
import dev.sluice.druid.client.JsonMappers;
import java.io.EOFException;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Converts Druid values to Flink's. A column's type may differ between segments, so any value that
 * fits the declared type is accepted. Others cause a {@link RuntimeException}.
 */
final class ValueDeserializer {
    private final ZoneId zone;

    ValueDeserializer(ZoneId zone) {
        this.zone = zone;
    }

    /** Reads the value that starts at the parser's current token. */
    @Nullable Object readValue(JsonParser in, LogicalType type) throws IOException {
        JsonToken token = in.currentToken();
        if (token == null) {
            throw new EOFException("The response ends inside a row.");
        }
        if (token == JsonToken.VALUE_NULL) {
            return null;
        }
        switch (type.getTypeRoot()) {
            case BIGINT:
                return token == JsonToken.VALUE_NUMBER_INT
                        ? in.getLongValue()
                        : parseText(readScalar(in), type);
            case INTEGER:
                return token == JsonToken.VALUE_NUMBER_INT
                        ? Math.toIntExact(in.getLongValue())
                        : parseText(readScalar(in), type);
            case DOUBLE:
                return token.isNumeric() ? in.getDoubleValue() : parseText(readScalar(in), type);
            case FLOAT:
                return token.isNumeric()
                        ? (float) in.getDoubleValue()
                        : parseText(readScalar(in), type);
            case DECIMAL:
                return parseText(
                        token == JsonToken.VALUE_NUMBER_FLOAT
                                ? ScalarConverter.toDecimal(in.getDoubleValue()).toString()
                                : readScalar(in),
                        type);
            case VARCHAR:
                return StringData.fromString(
                        token.isStructStart() ? readJsonText(in) : readScalar(in));
            case ARRAY:
                return readArray(in, ((ArrayType) type).getElementType());
            case MAP:
                return readMap(in, (MapType) type);
            case ROW:
                return readRow(in, (RowType) type);
            default:
                return parseText(readScalar(in), type);
        }
    }

    private Object parseText(String text, LogicalType type) {
        switch (type.getTypeRoot()) {
            case TINYINT:
                return new BigDecimal(text).byteValueExact();
            case SMALLINT:
                return new BigDecimal(text).shortValueExact();
            case INTEGER:
                return new BigDecimal(text).intValueExact();
            case BIGINT:
                return new BigDecimal(text).longValueExact();
            case FLOAT:
                return Float.parseFloat(text);
            case DOUBLE:
                return Double.parseDouble(text);
            case DECIMAL:
                DecimalType decimal = (DecimalType) type;
                return requireNonNull(
                        DecimalData.fromBigDecimal(
                                new BigDecimal(text), decimal.getPrecision(), decimal.getScale()),
                        "The value has too many digits.");
            case BOOLEAN:
                if (!text.matches("(?i)true|false|1|0")) {
                    throw new IllegalArgumentException("The value is neither true nor false.");
                }
                return text.equalsIgnoreCase("true") || text.equals("1");
            case BINARY:
            case VARBINARY:
                return Base64.getDecoder().decode(text);
            case DATE:
                return Math.toIntExact(LocalDate.parse(text).toEpochDay());
            case TIME_WITHOUT_TIME_ZONE:
                return LocalTime.parse(text).get(ChronoField.MILLI_OF_DAY);
            case TIMESTAMP_WITHOUT_TIME_ZONE:
                return TimestampData.fromInstant(
                        TimestampParser.parse(text, ChronoUnit.MILLIS, ZoneOffset.UTC));
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                return TimestampData.fromInstant(
                        TimestampParser.parse(text, ChronoUnit.MILLIS, zone));
            default:
                return StringData.fromString(text);
        }
    }

    /** Druid returns a multi-value string with one value as a scalar. */
    private ArrayData readArray(JsonParser in, LogicalType elementType) throws IOException {
        List<@Nullable Object> elements = new ArrayList<>();
        if (in.currentToken() == JsonToken.START_ARRAY) {
            while (in.nextToken() != JsonToken.END_ARRAY) {
                elements.add(readValue(in, elementType));
            }
        } else {
            elements.add(readValue(in, elementType));
        }
        return new GenericArrayData(elements.toArray());
    }

    private MapData readMap(JsonParser in, MapType type) throws IOException {
        checkObject(in);
        Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
        for (String key; (key = in.nextFieldName()) != null; ) {
            in.nextToken();
            entries.put(parseText(key, type.getKeyType()), readValue(in, type.getValueType()));
        }
        return new GenericMapData(entries);
    }

    private RowData readRow(JsonParser in, RowType type) throws IOException {
        checkObject(in);
        GenericRowData row = new GenericRowData(type.getFieldCount());
        for (String name; (name = in.nextFieldName()) != null; ) {
            in.nextToken();
            int index = type.getFieldIndex(name);
            if (index < 0) {
                in.skipChildren();
            } else {
                row.setField(index, readValue(in, type.getTypeAt(index)));
            }
        }
        return row;
    }

    private static void checkObject(JsonParser in) {
        if (in.currentToken() != JsonToken.START_OBJECT) {
            throw new IllegalArgumentException("The value is not a JSON object.");
        }
    }

    private static String readScalar(JsonParser in) throws IOException {
        if (in.currentToken().isStructStart()) {
            throw new IllegalArgumentException("The value is an array or an object.");
        }
        return in.currentToken() == JsonToken.VALUE_EMBEDDED_OBJECT
                ? ScalarConverter.toText(in.getBinaryValue())
                : in.getText();
    }

    private static String readJsonText(JsonParser in) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JsonMappers.MAPPER.createGenerator(text)) {
            json.copyCurrentStructure(in);
        }
        return text.toString();
    }
}
