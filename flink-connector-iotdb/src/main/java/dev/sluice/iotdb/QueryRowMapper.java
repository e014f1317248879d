package dev.sluice.iotdb;

import dev.sluice.common.Fields;
import java.io.Serializable;
import org.apache.flink.annotation.PublicEvolving;

/** Maps a row of a named query to a stream element. */
@PublicEvolving
@FunctionalInterface
public interface QueryRowMapper<T> extends Serializable {

    T map(String query, Fields row);
}
