/** Discovers splits and assigns them to readers on request. */
@NullMarked
package dev.sluice.common.source.enumerator;

import org.jspecify.annotations.NullMarked;
