/** HTTP clients for Druid's services. */
@NullMarked
package dev.sluice.druid.client;

import org.jspecify.annotations.NullMarked;
