/** Reports datasets to Flink's lineage listeners (FLIP-314). */
@NullMarked
package dev.sluice.common.lineage;

import org.jspecify.annotations.NullMarked;
