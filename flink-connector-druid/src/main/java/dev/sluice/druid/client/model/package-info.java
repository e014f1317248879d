/** The value types of Druid's APIs. */
@NullMarked
package dev.sluice.druid.client.model;

import org.jspecify.annotations.NullMarked;
