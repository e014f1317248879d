/** The parts of the DataStream API that all connectors share. */
@NullMarked
package dev.sluice.common;

import org.jspecify.annotations.NullMarked;
