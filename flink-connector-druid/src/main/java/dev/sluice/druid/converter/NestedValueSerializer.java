package dev.sluice.druid.converter;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.sluice.common.client.InvalidRowException;
import dev.sluice.common.converter.JavaValueConverter;
import dev.sluice.druid.client.JsonMappers;
import dev.sluice.druid.schema.DecimalMode;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes an ARRAY, MAP or ROW as JSON. */
final class NestedValueSerializer {
    private NestedValueSerializer() {}

    /** Takes a value of {@link JavaValueConverter}. */
    static String serialize(Object value, DecimalMode decimalMode) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JsonMappers.MAPPER.createGenerator(text)) {
            writeValue(json, value, decimalMode);
        }
        return text.toString();
    }

    private static void writeValue(
            JsonGenerator json, @Nullable Object value, DecimalMode decimalMode)
            throws IOException {
        if (value == null) {
            json.writeNull();
        } else if (value instanceof List) {
            json.writeStartArray();
            for (Object element : (List<?>) value) {
                writeValue(json, element, decimalMode);
            }
            json.writeEndArray();
        } else if (value instanceof Map) {
            json.writeStartObject();
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                if (entry.getKey() == null) {
                    throw new InvalidRowException("JSON cannot represent a MAP key that is NULL.");
                }
                json.writeFieldName(ScalarConverter.toText(entry.getKey()));
                writeValue(json, entry.getValue(), decimalMode);
            }
            json.writeEndObject();
        } else if (value instanceof Float || value instanceof Double) {
            double number = ((Number) value).doubleValue();
            if (!Double.isFinite(number)) {
                throw new InvalidRowException(
                        "JSON cannot represent " + number + " inside an ARRAY, MAP or ROW.");
            }
            json.writeNumber(number);
        } else if (value instanceof BigDecimal && decimalMode != DecimalMode.STRING) {
            json.writeNumber(ScalarConverter.toDouble((BigDecimal) value, decimalMode));
        } else if (value instanceof Number && !(value instanceof BigDecimal)) {
            json.writeNumber(((Number) value).longValue());
        } else {
            json.writeString(ScalarConverter.toText(value));
        }
    }
}
