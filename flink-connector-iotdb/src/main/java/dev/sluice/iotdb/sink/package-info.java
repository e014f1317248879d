/** The sink backend, its batches and their sender. */
@NullMarked
package dev.sluice.iotdb.sink;

import org.jspecify.annotations.NullMarked;
