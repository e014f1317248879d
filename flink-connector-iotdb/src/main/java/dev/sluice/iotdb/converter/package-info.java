/** Converts query results to Flink's internal rows. */
@NullMarked
package dev.sluice.iotdb.converter;

import org.jspecify.annotations.NullMarked;
