package dev.sluice.it.contract;

import java.util.List;

/** A database, with the data model or ingestion mode that its connector writes with. */
enum Database {
    IOTDB_TREE,
    IOTDB_TABLE,
    OBHBASE,
    DRUID_INLINE,
    DRUID_STAGED,
    DRUID_SEGMENTS;

    static final List<Database> ALL = List.of(values());
    static final List<Database> IOTDB = List.of(IOTDB_TREE, IOTDB_TABLE);

    /** The databases that keep one row per key, and so support updates, deletes and lookups. */
    static final List<Database> KEYED = List.of(IOTDB_TREE, IOTDB_TABLE, OBHBASE);

    boolean isKeyed() {
        return KEYED.contains(this);
    }
}
