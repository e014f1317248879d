/** Maps a Flink table to IoTDB's devices, timestamps and measurements. */
@NullMarked
package dev.sluice.iotdb.schema;

import org.jspecify.annotations.NullMarked;
