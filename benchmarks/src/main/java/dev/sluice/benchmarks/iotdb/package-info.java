/** The IoTDB cases and their baselines. */
@NullMarked
package dev.sluice.benchmarks.iotdb;

import org.jspecify.annotations.NullMarked;
