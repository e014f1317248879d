/**
 * Compares the ObHBase connector with DataX's client. The server is a fake, so only the clients are
 * measured.
 */
@NullMarked
package dev.sluice.benchmarks.obhbase;

import org.jspecify.annotations.NullMarked;
