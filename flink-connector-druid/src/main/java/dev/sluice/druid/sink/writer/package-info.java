/** The sink writer and its buffers. */
@NullMarked
package dev.sluice.druid.sink.writer;

import org.jspecify.annotations.NullMarked;
