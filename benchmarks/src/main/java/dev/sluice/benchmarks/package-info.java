/** Measures Sluice and its baselines, and compares the ratios with their targets. */
@NullMarked
package dev.sluice.benchmarks;

import org.jspecify.annotations.NullMarked;
