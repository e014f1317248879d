package dev.sluice.druid.converter;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.sluice.druid.client.JsonMappers;
import dev.sluice.druid.schema.DruidColumn;
import dev.sluice.druid.schema.DruidType;
import dev.sluice.druid.schema.TimeColumn;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.apache.flink.annotation.Internal;

/** Serializes rows as JSON, the only text format that Druid reads losslessly. */
@Internal
public final class JsonRowSerializer {
    private static final SerializedString TIME = new SerializedString(TimeColumn.DRUID_NAME);

    /** The only float whose shortest text changes value when it is parsed as a double first. */
    private static final float DOUBLE_ROUNDED_FLOAT = 7.038531e-26f;

    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private final JsonGenerator json;
    private final SerializedString[] names;
    private final DruidType[] types;

    public JsonRowSerializer(List<DruidColumn> columns) throws IOException {
        json = JsonMappers.MAPPER.createGenerator(line).setRootValueSeparator(null);
        names =
                columns.stream()
                        .map(column -> new SerializedString(column.getName()))
                        .toArray(SerializedString[]::new);
        types = columns.stream().map(DruidColumn::getDruidType).toArray(DruidType[]::new);
    }

    /** Returns a line with its newline. NULL values are omitted. */
    public byte[] serialize(DruidRow row) throws IOException {
        line.reset();
        json.writeStartObject();
        json.writeFieldName(TIME);
        json.writeNumber(row.getTime());
        for (int i = 0; i < names.length; i++) {
            if (!row.isNull(i)) {
                json.writeFieldName(names[i]);
                writeValue(row, i);
            }
        }
        json.writeEndObject();
        json.writeRaw('\n');
        json.flush();
        return line.toByteArray();
    }

    /** Jackson puts NaN and the infinities in quotes, and Druid parses those. */
    private void writeValue(DruidRow row, int i) throws IOException {
        switch (types[i]) {
            case LONG:
                json.writeNumber(row.getBits(i));
                break;
            case FLOAT:
                float value = Float.intBitsToFloat((int) row.getBits(i));
                if (Math.abs(value) == DOUBLE_ROUNDED_FLOAT) {
                    json.writeNumber((double) value);
                } else {
                    json.writeNumber(value);
                }
                break;
            case DOUBLE:
                json.writeNumber(Double.longBitsToDouble(row.getBits(i)));
                break;
            case STRING:
                json.writeUTF8String(row.getText(i), 0, row.getText(i).length);
                break;
            default:
                json.writeRawValue(new String(row.getText(i), UTF_8));
        }
    }
}
