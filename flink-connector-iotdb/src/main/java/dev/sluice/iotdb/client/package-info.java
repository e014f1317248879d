/** Thrift client. It never retries, so callers see every error. */
@NullMarked
package dev.sluice.iotdb.client;

import org.jspecify.annotations.NullMarked;
