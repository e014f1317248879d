package dev.sluice.iotdb.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.common.source.reader.ResumeChecksum;
import java.util.Arrays;
import java.util.Objects;
import org.apache.flink.annotation.Internal;
import org.apache.tsfile.block.column.Column;
import org.apache.tsfile.utils.Binary;
import org.jspecify.annotations.Nullable;

/** A block of result rows in columnar layout. */
@Internal
public final class ResultBlock {

    private final Column[] columns;
    private final int rowCount;
    private final int sizeInBytes;

    public ResultBlock(Column[] columns, int rowCount, int sizeInBytes) {
        this.columns = columns;
        this.rowCount = rowCount;
        this.sizeInBytes = sizeInBytes;
    }

    public Column getColumn(int index) {
        return columns[index];
    }

    public int getRowCount() {
        return rowCount;
    }

    /** The block's size on the wire. */
    public int getSizeInBytes() {
        return sizeInBytes;
    }

    public String getText(int column, int row) {
        return new String(columns[column].getBinary(row).getValues(), UTF_8);
    }

    /** Returns a hash of the row's values that is equal in every JVM. */
    public long computeRowHash(int row) {
        long hash = 0;
        for (Column column : columns) {
            Object value = column.isNull(row) ? null : column.getObject(row);
            hash =
                    ResumeChecksum.addValue(
                            hash,
                            value instanceof Binary
                                    ? Arrays.hashCode(((Binary) value).getValues())
                                    : Objects.hashCode(value));
        }
        return hash;
    }

    public @Nullable String getTextOrNull(int column, int row) {
        return columns[column].isNull(row) ? null : getText(column, row);
    }
}
