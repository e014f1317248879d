package dev.sluice.druid.source;

import static dev.sluice.common.source.reader.ResumeChecksum.addValue;

import java.util.Arrays;
import java.util.function.IntFunction;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.jspecify.annotations.Nullable;

/** Hashes rows for a resume checksum. Checkpoints store it, so hashes must never change. */
final class RowHasher {
    private static final long NULL_HASH = 0x9E3779B97F4A7C15L;

    private RowHasher() {}

    static long hashRow(RowData row) {
        return hashValue(row);
    }

    /** Avoids {@code hashCode()} of rows, which includes the identity hash of their RowKind. */
    private static long hashValue(@Nullable Object value) {
        if (value instanceof GenericRowData) {
            GenericRowData row = (GenericRowData) value;
            return hashSequence(row.getArity(), row::getField);
        }
        if (value instanceof GenericArrayData) {
            Object[] elements = ((GenericArrayData) value).toObjectArray();
            return hashSequence(elements.length, index -> elements[index]);
        }
        if (value instanceof GenericMapData) {
            GenericMapData map = (GenericMapData) value;
            // A sum, because Druid does not preserve the order of keys.
            long sum = 0;
            for (Object key : ((GenericArrayData) map.keyArray()).toObjectArray()) {
                sum += addValue(addValue(0, hashValue(key)), hashValue(map.get(key)));
            }
            return sum;
        }
        return value == null ? NULL_HASH : hashScalar(value);
    }

    private static long hashScalar(Object value) {
        if (value instanceof StringData) {
            return Arrays.hashCode(((StringData) value).toBytes());
        }
        if (value instanceof byte[]) {
            return Arrays.hashCode((byte[]) value);
        }
        if (value instanceof DecimalData) {
            return ((DecimalData) value).toBigDecimal().toPlainString().hashCode();
        }
        if (value instanceof TimestampData) {
            TimestampData timestamp = (TimestampData) value;
            return addValue(0, timestamp.getMillisecond()) + timestamp.getNanoOfMillisecond();
        }
        // A boxed primitive, whose hash code the JDK specifies.
        return value.hashCode();
    }

    private static long hashSequence(int length, IntFunction<@Nullable Object> elementGetter) {
        long hash = length;
        for (int index = 0; index < length; index++) {
            hash = addValue(hash, hashValue(elementGetter.apply(index)));
        }
        return hash;
    }
}
