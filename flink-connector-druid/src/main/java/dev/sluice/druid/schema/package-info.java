/** Columns and their Druid types. */
@NullMarked
package dev.sluice.druid.schema;

import org.jspecify.annotations.NullMarked;
