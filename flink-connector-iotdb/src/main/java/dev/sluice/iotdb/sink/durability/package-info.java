/** Journals acknowledged batches and flushes the DataNodes. */
@NullMarked
package dev.sluice.iotdb.sink.durability;

import org.jspecify.annotations.NullMarked;
