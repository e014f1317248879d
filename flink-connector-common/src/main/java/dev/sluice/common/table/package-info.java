/** Base classes for table factories and catalogs, and the parsing of pushed filters. */
@NullMarked
package dev.sluice.common.table;

import org.jspecify.annotations.NullMarked;
