/** SQL generation and query execution for both data models. */
@NullMarked
package dev.sluice.iotdb.query;

import org.jspecify.annotations.NullMarked;
