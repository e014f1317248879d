package dev.sluice.obhbase.sink;

import org.apache.flink.annotation.Internal;

/** When the sink partitions its input by row key, to keep each key's rows in order. */
@Internal
public enum ShuffleMode {
    /** The sink's parallelism may differ from its input's. */
    ALWAYS,
    /** The parallelism is equal, but changes of one key may come from several subtasks. */
    IF_PARALLEL,
    /** The parallelism is equal, and rows of different subtasks are unordered. */
    NEVER
}
