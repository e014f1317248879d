package dev.sluice.druid.converter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.common.converter.JavaValueConverter;
import dev.sluice.common.converter.Utf8Encoder;
import dev.sluice.druid.client.DatasourceNameValidator;
import dev.sluice.druid.client.model.Granularity;
import dev.sluice.druid.client.model.Interval;
import dev.sluice.druid.schema.DruidColumn;
import dev.sluice.druid.schema.TimeColumn;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.time.Instant;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.jspecify.annotations.Nullable;

/**
 * A reusable row of Druid values. {@link #copyFrom} does all validation, so a buffer never has to
 * roll back a partial row, and Druid never rejects one.
 */
@Internal
public final class DruidRow {
    /** Druid's metadata store compares times as text, which requires four-digit years. */
    private static final Interval SUPPORTED_TIMES =
            Interval.parse("0001-01-01T00:00:00.000Z/9999-01-01T00:00:00.000Z");

    private final DruidColumn[] columns;
    private final RowData.FieldGetter[] getters;
    private final @Nullable TimeColumn timeColumn;
    private final RowData.@Nullable FieldGetter timeGetter;
    private final Granularity queryGranularity;
    private final DatasourceTemplate datasourceTemplate;
    private final CharsetDecoder strictUtf8 = UTF_8.newDecoder();

    private final boolean[] nulls;
    private final long[] numbers;
    private final byte[][] texts;
    private String datasource = "";
    private long time;

    /** If {@code timeColumn} is null, each row gets its processing time. */
    public DruidRow(
            List<DruidColumn> columns,
            @Nullable TimeColumn timeColumn,
            Granularity queryGranularity,
            DatasourceTemplate datasourceTemplate) {
        this.columns = columns.toArray(new DruidColumn[0]);
        this.getters =
                columns.stream()
                        .map(column ->
                                JavaValueConverter.createFieldGetter(
                                        column.getType(), column.getIndex()))
                        .toArray(RowData.FieldGetter[]::new);
        this.timeColumn = timeColumn;
        this.timeGetter =
                timeColumn == null
                        ? null
                        : JavaValueConverter.createFieldGetter(
                                timeColumn.getType(), timeColumn.getIndex());
        this.queryGranularity = queryGranularity;
        this.datasourceTemplate = datasourceTemplate;
        this.nulls = new boolean[getters.length];
        this.numbers = new long[getters.length];
        this.texts = new byte[getters.length][];
    }

    /** Throws {@link InvalidRowException} if Druid cannot store {@code row} unchanged. */
    public void copyFrom(RowData row) throws IOException {
        time = queryGranularity.truncate(extractTime(row));
        String name = datasourceTemplate.resolveName(row);
        if (name.isEmpty() || !name.equals(datasource)) {
            try {
                datasource = DatasourceNameValidator.validateName(name);
            } catch (IllegalArgumentException e) {
                throw new InvalidRowException(
                        "Invalid datasource name '" + name + "'. " + e.getMessage());
            }
        }
        for (int i = 0; i < columns.length; i++) {
            Object value = getters[i].getFieldOrNull(row);
            nulls[i] = value == null;
            if (value != null) {
                try {
                    setValue(i, value);
                } catch (InvalidRowException e) {
                    throw new InvalidRowException(
                            "Column '" + columns[i].getName() + "': " + e.getMessage());
                }
            }
        }
    }

    public String getDatasource() {
        return datasource;
    }

    public long getTime() {
        return time;
    }

    public boolean isNull(int column) {
        return nulls[column];
    }

    /** Returns a LONG value, or the raw bits of a FLOAT or DOUBLE. */
    public long getBits(int column) {
        return numbers[column];
    }

    /** Returns a STRING value, or the JSON of a nested value, as valid UTF-8. */
    public byte[] getText(int column) {
        return texts[column];
    }

    /** The size of all strings and nested values. */
    public long getTextBytes() {
        long bytes = 0;
        for (int i = 0; i < texts.length; i++) {
            bytes += nulls[i] || columns[i].getDruidType().isNumber() ? 0 : texts[i].length;
        }
        return bytes;
    }

    private long extractTime(RowData row) throws InvalidRowException {
        if (timeColumn == null || timeGetter == null) {
            return System.currentTimeMillis();
        }
        Object value = timeGetter.getFieldOrNull(row);
        if (value == null) {
            throw new InvalidRowException("The row's time is NULL.");
        }
        long millis = timeColumn.toMillis(value);
        if (!queryGranularity.supportsTime(millis)) {
            throw new InvalidRowException(
                    "The row's time, "
                            + Instant.ofEpochMilli(millis)
                            + ", is before 1970, which Druid cannot store with this 'query-granularity'.");
        }
        if (!SUPPORTED_TIMES.contains(millis)) {
            throw new InvalidRowException(
                    "The row's time, "
                            + Instant.ofEpochMilli(millis)
                            + ", is outside the years 1 to 9998. A number is read as epoch milliseconds.");
        }
        return millis;
    }

    private void setValue(int i, Object value) throws IOException {
        DruidColumn column = columns[i];
        switch (column.getDruidType()) {
            case LONG:
                numbers[i] = ((Number) value).longValue();
                break;
            case FLOAT:
                numbers[i] = Float.floatToRawIntBits((Float) value);
                break;
            case DOUBLE:
                numbers[i] =
                        Double.doubleToRawLongBits(
                                value instanceof Double
                                        ? (Double) value
                                        : ScalarConverter.toDouble(
                                                ((DecimalData) value).toBigDecimal(),
                                                column.getDecimalMode()));
                break;
            case STRING:
                texts[i] =
                        value instanceof StringData
                                ? checkUtf8(Utf8Encoder.encode((StringData) value))
                                : ScalarConverter.toText(toJava(column, value)).getBytes(UTF_8);
                break;
            default:
                texts[i] =
                        NestedValueSerializer.serialize(
                                        toJava(column, value), column.getDecimalMode())
                                .getBytes(UTF_8);
        }
    }

    private static Object toJava(DruidColumn column, Object value) {
        return requireNonNull(JavaValueConverter.toJava(column.getType(), value));
    }

    /** Flink does not validate the bytes of a string, and invalid UTF-8 fails a Druid task. */
    private byte[] checkUtf8(byte[] text) throws InvalidRowException {
        int highBits = 0;
        for (byte b : text) {
            highBits |= b;
        }
        try {
            if (highBits < 0) {
                strictUtf8.decode(ByteBuffer.wrap(text));
            }
            return text;
        } catch (CharacterCodingException e) {
            throw new InvalidRowException(
                    "The text is not valid UTF-8. Declare the column as BYTES.");
        }
    }
}
