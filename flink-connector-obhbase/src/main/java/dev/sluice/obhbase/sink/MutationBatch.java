package dev.sluice.obhbase.sink;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.common.sink.writer.Batch;
import dev.sluice.obhbase.client.RowKey;
import dev.sluice.obhbase.converter.MutationConverter;
import dev.sluice.obhbase.converter.RowMutation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** Mutations in arrival order. They are merged only when sent, so the batch can be sliced. */
@Internal
public final class MutationBatch implements Batch<RowKey, MutationBatch> {
    private final MutationConverter converter;
    private final List<RowMutation> mutations = new ArrayList<>();
    private long bytes;

    MutationBatch(MutationConverter converter) {
        this.converter = converter;
    }

    @Override
    public void add(RowKey key, RowData row) throws InvalidRowException {
        RowMutation mutation = converter.toMutation(key, row);
        if (!mutation.isEmpty()) {
            append(mutation);
        }
    }

    @Override
    public int getRowCount() {
        return mutations.size();
    }

    @Override
    public long getSizeInBytes() {
        return bytes;
    }

    @Override
    public MutationBatch slice(int from, int to) {
        MutationBatch slice = new MutationBatch(converter);
        mutations.subList(from, to).forEach(slice::append);
        return slice;
    }

    @Override
    public Map<String, @Nullable Object> describe(int row) {
        return converter.describe(mutations.get(row));
    }

    List<RowMutation> getMutations() {
        return mutations;
    }

    private void append(RowMutation mutation) {
        mutations.add(mutation);
        bytes += mutation.getHeapSize();
    }
}
