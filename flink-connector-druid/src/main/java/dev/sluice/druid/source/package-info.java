/** Split discovery and segment scans. */
@NullMarked
package dev.sluice.druid.source;

import org.jspecify.annotations.NullMarked;
