package dev.sluice.common;

import java.io.Serializable;
import org.apache.flink.annotation.PublicEvolving;

/** Converts a row that a source has read to a stream element. */
@PublicEvolving
@FunctionalInterface
public interface RowMapper<T> extends Serializable {

    T map(Fields row);
}
