/** Checks the format version of restored state. */
@NullMarked
package dev.sluice.common.state;

import org.jspecify.annotations.NullMarked;
