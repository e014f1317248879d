package dev.sluice.iotdb.schema;

import static java.util.Objects.requireNonNull;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.common.converter.Utf8Encoder;
import dev.sluice.iotdb.client.Precision;
import dev.sluice.iotdb.client.SqlEscaper;
import dev.sluice.iotdb.client.TreePaths;
import java.io.Serializable;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.tsfile.enums.TSDataType;
import org.jspecify.annotations.Nullable;

/** A column that IoTDB stores as a value: a measurement, a FIELD or an ATTRIBUTE. */
@Internal
public final class Measurement implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final int FIRST_YEAR = 1000;
    private static final int LAST_YEAR = 9999;

    /** Where a column is stored. */
    public enum Role {
        SERIES,
        FIELD,
        ATTRIBUTE
    }

    private final String name;
    private final int index;
    private final LogicalType type;
    private final LogicalTypeRoot root;
    private final Role role;
    private final TSDataType storedType;
    private final @Nullable TimeCodec timeCodec;

    public Measurement(RowType row, int index, Role role, ZoneId zone, boolean truncateTime) {
        String column = row.getFieldNames().get(index);
        this.name = role == Role.SERIES ? column : TableModelLayout.toStoredName(column);
        this.index = index;
        this.type = row.getTypeAt(index);
        this.root = type.getTypeRoot();
        this.role = role;
        this.storedType =
                TypeMapping.toStoredType(
                        column, type, role == Role.SERIES ? TSDataType.TEXT : TSDataType.STRING);
        this.timeCodec =
                storedType == TSDataType.TIMESTAMP
                        ? new TimeCodec(column, type, Precision.MS, zone, truncateTime)
                        : null;
    }

    /** The name in IoTDB, without quotes. */
    public String getName() {
        return name;
    }

    public String getSqlName() {
        return role == Role.SERIES ? TreePaths.quote(name) : SqlEscaper.quoteIdentifier(name);
    }

    /** Returns the column's index in the Flink table. */
    public int getIndex() {
        return index;
    }

    public LogicalType getType() {
        return type;
    }

    public Role getRole() {
        return role;
    }

    /** The type that values are sent as, and that a new series gets. */
    public TSDataType getStoredType() {
        return storedType;
    }

    /** Encodes a non-NULL value of a non-binary type. */
    public long encodeBits(RowData row, Precision server) throws InvalidRowException {
        switch (storedType) {
            case BOOLEAN:
                return row.getBoolean(index) ? 1 : 0;
            case FLOAT:
                return Float.floatToRawIntBits(row.getFloat(index));
            case DOUBLE:
                return Double.doubleToRawLongBits(row.getDouble(index));
            case DATE:
                return encodeDate(LocalDate.ofEpochDay(row.getInt(index)));
            case TIMESTAMP:
                return requireNonNull(timeCodec).toTimestamp(row, index, server);
            default:
                return IntegerConverter.readLong(root, row, index);
        }
    }

    /** Encodes a non-NULL TEXT, STRING or BLOB value. */
    public byte[] encodeBytes(RowData row) {
        return storedType == TSDataType.BLOB
                ? row.getBinary(index)
                : Utf8Encoder.encode(row.getString(index));
    }

    /** The inverse of {@link #encodeBits}. */
    public Object decodeBits(long bits, Precision server) {
        switch (storedType) {
            case BOOLEAN:
                return bits != 0;
            case FLOAT:
                return Float.intBitsToFloat((int) bits);
            case DOUBLE:
                return Double.longBitsToDouble(bits);
            case DATE:
                return decodeDate((int) bits);
            case TIMESTAMP:
                return Instant.EPOCH.plus(bits, server.getUnit());
            default:
                return bits;
        }
    }

    /** Returns the codec of a TIMESTAMP measurement. */
    public TimeCodec getTimeCodec() {
        return requireNonNull(timeCodec);
    }

    /** IoTDB stores a date as the number yyyyMMdd. */
    private long encodeDate(LocalDate date) throws InvalidRowException {
        if (date.getYear() < FIRST_YEAR || date.getYear() > LAST_YEAR) {
            throw new InvalidRowException(
                    "Column '"
                            + name
                            + "' is "
                            + date
                            + ", but IoTDB supports only the years 1000 to 9999.");
        }
        return date.getYear() * 10_000L + date.getMonthValue() * 100L + date.getDayOfMonth();
    }

    public static LocalDate decodeDate(int digits) {
        return LocalDate.of(digits / 10_000, digits / 100 % 100, digits % 100);
    }
}
