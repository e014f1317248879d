package dev.sluice.druid.sink.segment;

import dev.sluice.druid.converter.DruidRow;
import java.io.IOException;
import org.apache.flink.core.memory.DataOutputSerializer;

/** The values of one column, in insertion order. */
interface ColumnBuffer {

    void add(DruidRow row, int column);

    long getSizeInBytes();

    /** Writes the values of {@code rows} as a segment column. No value may be added afterwards. */
    void write(int[] rows, DataOutputSerializer out) throws IOException;

    /** Returns the new length of an array that is full. */
    static int growCapacity(int minCapacity) {
        return minCapacity + minCapacity / 2;
    }
}
