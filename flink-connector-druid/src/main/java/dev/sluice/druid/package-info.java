/** The Druid source and sink, their builders and their options. */
@NullMarked
package dev.sluice.druid;

import org.jspecify.annotations.NullMarked;
