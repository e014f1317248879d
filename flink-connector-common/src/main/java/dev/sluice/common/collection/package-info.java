/** Splits lists into groups of limited size. */
@NullMarked
package dev.sluice.common.collection;

import org.jspecify.annotations.NullMarked;
