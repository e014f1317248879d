/** The Table API factories, filter push-down and catalog. */
@NullMarked
package dev.sluice.druid.table;

import org.jspecify.annotations.NullMarked;
