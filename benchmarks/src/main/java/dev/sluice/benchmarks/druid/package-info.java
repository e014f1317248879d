/** Compares the Druid connector with SeaTunnel's requests and Druid's SQL endpoint. */
@NullMarked
package dev.sluice.benchmarks.druid;

import org.jspecify.annotations.NullMarked;
