package dev.sluice.common.sink.writer;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.common.converter.ToRowDataConverter;
import java.io.Serializable;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.data.RowData;

/** Sends all rows of a key to one sink subtask, which Flink's planner does not always do. */
@Internal
public final class KeyPartitioning {

    /** Hashes a row's key, to the same value in every JVM. */
    @FunctionalInterface
    public interface KeyHasher extends Serializable {
        int hashKey(RowData row) throws InvalidRowException;
    }

    private KeyPartitioning() {}

    /** Uses Flink's hash partitioner, since unaligned checkpoints reject custom partitioners. */
    public static <T> DataStream<T> partitionByKey(
            DataStream<T> input,
            ToRowDataConverter<T> converter,
            List<String> keyColumns,
            KeyHasher hasher) {
        DataStream<T> keyed =
                input.keyBy(new HashSelector<>(converter.project(keyColumns), hasher), Types.INT);
        // A KeyedStream would give the writer keyed state, and make batch jobs sort its input.
        return new DataStream<>(input.getExecutionEnvironment(), keyed.getTransformation());
    }

    private static final class HashSelector<T> implements KeySelector<T, Integer> {
        private static final long serialVersionUID = 1L;

        private final ToRowDataConverter<T> converter;
        private final KeyHasher hasher;

        HashSelector(ToRowDataConverter<T> converter, KeyHasher hasher) {
            this.converter = converter;
            this.hasher = hasher;
        }

        @Override
        public Integer getKey(T element) {
            try {
                return hasher.hashKey(converter.toRowData(element));
            } catch (InvalidRowException e) {
                // Any writer gets the same exception for this row, and applies sink.on-error.
                return 0;
            }
        }
    }
}
