/** Aggregate push-down: partial aggregates for each device. */
@NullMarked
package dev.sluice.iotdb.source.aggregate;

import org.jspecify.annotations.NullMarked;
