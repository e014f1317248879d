/** Conversions between RowData and Druid values. */
@NullMarked
package dev.sluice.druid.converter;

import org.jspecify.annotations.NullMarked;
