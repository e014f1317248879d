/** Conversion between Flink rows and HBase cells. */
@NullMarked
package dev.sluice.obhbase.converter;

import org.jspecify.annotations.NullMarked;
