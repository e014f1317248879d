/** A sink writer for databases that take batches of keyed, idempotent writes. */
@NullMarked
package dev.sluice.common.sink.writer;

import org.jspecify.annotations.NullMarked;
