/** Converts between Java objects and {@code RowData}, so that connectors handle only rows. */
@NullMarked
package dev.sluice.common.converter;

import org.jspecify.annotations.NullMarked;
