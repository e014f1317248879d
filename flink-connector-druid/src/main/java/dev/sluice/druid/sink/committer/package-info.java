/** The idempotent commit protocol. */
@NullMarked
package dev.sluice.druid.sink.committer;

import org.jspecify.annotations.NullMarked;
