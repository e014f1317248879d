package dev.sluice.druid.sink;

import org.apache.flink.annotation.Internal;

/** How rows are transferred to Druid. Checkpoints store the constants' names. */
@Internal
public enum IngestionMode {
    /** JSON inside tasks of a limited size. */
    INLINE,
    /** JSON files, which one task reads. */
    STAGED,
    /** Segments that Flink builds and Druid only registers. */
    SEGMENTS
}
