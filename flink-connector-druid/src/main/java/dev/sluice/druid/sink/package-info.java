/** The sink's configuration. */
@NullMarked
package dev.sluice.druid.sink;

import org.jspecify.annotations.NullMarked;
