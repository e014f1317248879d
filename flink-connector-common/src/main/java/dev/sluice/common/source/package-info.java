/** A bounded FLIP-27 source that resumes a split at the exact row. */
@NullMarked
package dev.sluice.common.source;

import org.jspecify.annotations.NullMarked;
