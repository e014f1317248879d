/**
 * Addresses, secrets, TLS, error classes and retries for database clients. Independent of the Flink
 * runtime.
 */
@NullMarked
package dev.sluice.common.client;

import org.jspecify.annotations.NullMarked;
