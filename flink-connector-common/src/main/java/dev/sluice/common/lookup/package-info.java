/** Synchronous and asynchronous lookup joins, for databases that fetch many keys at once. */
@NullMarked
package dev.sluice.common.lookup;

import org.jspecify.annotations.NullMarked;
