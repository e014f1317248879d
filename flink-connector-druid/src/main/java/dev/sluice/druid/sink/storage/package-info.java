/** Uncommitted files and deep storage paths. */
@NullMarked
package dev.sluice.druid.sink.storage;

import org.jspecify.annotations.NullMarked;
