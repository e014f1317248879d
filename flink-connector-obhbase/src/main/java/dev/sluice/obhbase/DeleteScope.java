package dev.sluice.obhbase;

import org.apache.flink.annotation.PublicEvolving;

/** Which cells a sink removes for a deleted row. */
@PublicEvolving
public enum DeleteScope {
    /** The cells of the declared columns. A MAP column declares its whole family. */
    COLUMNS,
    /** Every cell of the declared families, including those that other writers own. */
    FAMILY
}
