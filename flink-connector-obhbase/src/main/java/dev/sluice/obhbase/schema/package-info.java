/** The mapping of columns to the row key, families and version. */
@NullMarked
package dev.sluice.obhbase.schema;

import org.jspecify.annotations.NullMarked;
