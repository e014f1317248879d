/** A writer of Druid's V9 segment format. */
@NullMarked
package dev.sluice.druid.sink.segment;

import org.jspecify.annotations.NullMarked;
