/** Metrics, invalid rows and dead letters, for all sinks. */
@NullMarked
package dev.sluice.common.sink;

import org.jspecify.annotations.NullMarked;
