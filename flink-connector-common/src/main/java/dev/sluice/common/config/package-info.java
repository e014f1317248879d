/** Option keys, and the parsing and validation of their values. */
@NullMarked
package dev.sluice.common.config;

import org.jspecify.annotations.NullMarked;
