package dev.sluice.common;

import java.io.Serializable;
import org.apache.flink.annotation.PublicEvolving;
import org.jspecify.annotations.Nullable;

/** Extracts a column value from a stream element; null stands for SQL NULL. */
@PublicEvolving
@FunctionalInterface
public interface Getter<T, V> extends Serializable {

    @Nullable V get(T element);
}
