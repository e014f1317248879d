/** Validates schemas, and encodes and routes write requests. */
@NullMarked
package dev.sluice.iotdb.sink.request;

import org.jspecify.annotations.NullMarked;
