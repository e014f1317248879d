/** Resumable scans of key ranges. */
@NullMarked
package dev.sluice.obhbase.source;

import org.jspecify.annotations.NullMarked;
