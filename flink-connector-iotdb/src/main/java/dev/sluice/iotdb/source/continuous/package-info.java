/** The continuous source. IoTDB has no change log, so each reader polls its devices. */
@NullMarked
package dev.sluice.iotdb.source.continuous;

import org.jspecify.annotations.NullMarked;
