/** Split discovery and scanning of the bounded source. */
@NullMarked
package dev.sluice.iotdb.source.bounded;

import org.jspecify.annotations.NullMarked;
