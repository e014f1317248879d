/** Batches of mutations, and their order on the wire. */
@NullMarked
package dev.sluice.obhbase.sink;

import org.jspecify.annotations.NullMarked;
