/** The in-memory row format of a batch. */
@NullMarked
package dev.sluice.iotdb.sink.buffer;

import org.jspecify.annotations.NullMarked;
