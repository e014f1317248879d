package dev.sluice.common.sink.writer;

import java.util.List;
import java.util.Map;
import org.apache.flink.table.data.RowData;

/** A batch of rows with one INT column. */
record NumberBatch(List<Integer> values) implements Batch<Integer, NumberBatch> {
    @Override
    public void add(Integer key, RowData row) {
        values.add(row.getInt(0));
    }

    @Override
    public int getRowCount() {
        return values.size();
    }

    @Override
    public long getSizeInBytes() {
        return (long) Integer.BYTES * values.size();
    }

    @Override
    public NumberBatch slice(int from, int to) {
        return new NumberBatch(values.subList(from, to));
    }

    @Override
    public Map<String, Object> describe(int row) {
        return Map.of("n", values.get(row));
    }
}
