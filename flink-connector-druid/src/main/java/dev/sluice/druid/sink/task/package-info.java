/** The JSON specs of Druid's tasks. */
@NullMarked
package dev.sluice.druid.sink.task;

import org.jspecify.annotations.NullMarked;
