/** The split types and their serializer. */
@NullMarked
package dev.sluice.iotdb.source.split;

import org.jspecify.annotations.NullMarked;
