/** Write results, committables and the pre-commit operator. */
@NullMarked
package dev.sluice.druid.sink.committable;

import org.jspecify.annotations.NullMarked;
