/** Reads splits page by page, and emits their rows. */
@NullMarked
package dev.sluice.common.source.reader;

import org.jspecify.annotations.NullMarked;
